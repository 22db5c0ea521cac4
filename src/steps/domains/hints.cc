#include "steps/domains/hints.h"

#include <arpa/inet.h>

#include <algorithm>
#include <array>
#include <initializer_list>

#include "base/text.h"

namespace twofold {
namespace {

using Words = std::initializer_list<std::string_view>;

bool Among(std::string_view word, Words words) { return std::ranges::count(words, word) > 0; }

bool IsPerson(std::string_view word) {
  return Among(
      word, {"person",  "patient",    "respondent", "resp",    "subject", "subj",     "participant",
             "user",    "customer",   "cust",       "client",  "member",  "employee", "emp",
             "student", "individual", "case",       "account", "citizen", "resident", "voter"});
}

bool IsIdWord(std::string_view word) {
  return Among(word, {"id", "ident", "identifier", "key", "uuid", "guid", "nbr", "no", "nr",
                      "number", "serial"});
}

/// Whether a word such as "hhid" ends in the abbreviation, unlike "paid", "valid" or "covid".
bool EndsInId(std::string_view word) {
  if (Among(word, {"famid", "hhno", "hhnr", "hhnum", "serialno"})) return true;
  return word.size() > 2 && word.ends_with("id") &&
         std::string_view("abciklmopruv").find(word[word.size() - 3]) == std::string_view::npos;
}

/// Whether a word is for a kind of person, whom a cell could name.
bool IsRole(std::string_view word) {
  return IsPerson(word) || Among(word, {"mother", "father", "parent", "child", "spouse", "partner",
                                        "contact", "doctor", "physician", "nurse", "teacher",
                                        "manager", "interviewer", "owner"});
}

/// Whether a cell is as "+44 20 7946 0001", "(555) 010-0199" or "555-010-0199" is.
bool IsPhoneNumber(std::string_view cell) {
  const auto digits = std::ranges::count_if(cell, IsDigit);
  if (digits < 9 || digits > 15 || !IsDigit(cell.back()) ||
      cell.find_first_not_of("0123456789+()- ") != std::string_view::npos) {
    return false;
  }
  const bool grouped = cell.find_first_of("- ") != std::string_view::npos;
  return cell[0] == '+' || cell[0] == '(' || (cell[0] == '0' && grouped) ||
         (cell[3] == '-' && cell[7] == '-');
}

bool IsNetworkAddress(std::string_view cell) {
  if (cell.starts_with("www.") || cell.find("://") != std::string_view::npos) return true;
  const auto count = [&](char c) { return std::ranges::count(cell, c); };
  constexpr size_t kHardwareLength = 17;
  if (cell.size() == kHardwareLength && (count(':') == 5 || count('-') == 5) &&
      cell.find_first_not_of("0123456789abcdefABCDEF:-") == std::string_view::npos) {
    return true;
  }
  const bool four = count('.') == 3 && count(':') <= 1;
  if (!four && count(':') < 2) return false;
  // A port, a prefix length or a zone may follow.
  const std::string host(cell.substr(0, cell.find_first_of(four ? ":/" : "/%")));
  std::array<unsigned char, sizeof(in6_addr)> bytes{};
  return inet_pton(four ? AF_INET : AF_INET6, host.c_str(), bytes.data()) == 1;
}

bool HasAnyPart(std::string_view name, Words parts) {
  const std::string folded = Folded(name);
  return std::ranges::any_of(parts,
                             [&](auto part) { return folded.find(part) != std::string::npos; });
}

}  // namespace

std::vector<std::string> NameWords(std::string_view name) {
  const auto lower = [](char c) { return c >= 'a' && c <= 'z'; };
  const auto upper = [](char c) { return c >= 'A' && c <= 'Z'; };
  std::vector<std::string> words(1);
  for (size_t i = 0; i < name.size(); ++i) {
    const char c = name[i];
    const bool letter = lower(c) || upper(c) || static_cast<unsigned char>(c) >= 0x80;
    if (!letter || (i > 0 && upper(c) && lower(name[i - 1]))) words.emplace_back();
    if (letter) words.back() += c;
  }
  std::erase(words, "");
  for (std::string& word : words) word = Folded(word);
  return words;
}

NameHint HintOf(std::string_view name) {
  std::vector<std::string> words = NameWords(name);
  // A long name is a question, in which "no" or "name" is an ordinary word.
  if (words.empty() || words.size() > 4) return NameHint::kNone;
  const std::string_view first = words.front();
  const std::string_view last = words.back();
  const bool alone = words.size() == 1;
  if (Among(last,
            {"email", "mail", "ssn", "mrn", "phone", "telephone", "tel", "passport", "username",
             "pid", "uid", "idcode", "nhs", "身份证号", "学号", "工号", "手机号"}) ||
      (alone && (last == "id" || IsPerson(last))) ||
      (last.ends_with("id") && IsPerson(last.substr(0, last.size() - 2))) ||
      (IsIdWord(last) && std::ranges::any_of(words, IsPerson)) ||
      (first == "id" && IsPerson(last))) {
    return NameHint::kPersonId;
  }
  if (IsIdWord(last) || EndsInId(last) || first == "id" || last.ends_with("编号") ||
      last.ends_with("序号") ||
      (alone && Among(last, {"rownames", "rowname", "rowid", "row", "index", "unnamed", "seqn",
                             "household", "hh"}))) {
    return NameHint::kId;
  }
  if (Among(last, {"name", "surname", "firstname", "lastname", "fullname", "address", "street",
                   "fax", "姓名"})) {
    return NameHint::kName;
  }
  return Among(last,
               {"code",         "zip",    "zipcode",   "postcode",   "fips", "plz",      "icd",
                "dx",           "diag",   "diagnosis", "drg",        "isco", "isic",     "nace",
                "naics",        "occ",    "occp",      "occupation", "soc",  "industry", "indp",
                "municipality", "county", "snomed",    "loinc",      "cpt"})
             ? NameHint::kCode
             : NameHint::kNone;
}

bool IsEmailAddress(std::string_view cell) {
  const size_t at = cell.find('@');
  return at != 0 && at != std::string_view::npos && cell.find('.', at) != std::string_view::npos &&
         cell.find(' ') == std::string_view::npos;
}

bool IsAddress(std::string_view cell) {
  return IsEmailAddress(cell) || IsNetworkAddress(cell) || IsPhoneNumber(cell);
}

bool NamesPeople(std::string_view name) {
  const std::vector<std::string> words = NameWords(name);
  const auto whole = [](std::string_view word) {
    return Among(word,
                 {"surname", "firstname", "lastname", "fullname", "forename", "givenname",
                  "middlename", "nickname", "username", "fname", "lname", "vorname", "nachname",
                  "prenom", "prénom", "apellido", "apellidos", "cognome", "姓名"});
  };
  const auto whose = [](std::string_view word) {
    return IsRole(word) ||
           Among(word, {"first", "last", "given", "family", "middle", "maiden", "full", "your"});
  };
  const bool named = std::ranges::count(words, "name") + std::ranges::count(words, "names") > 0;
  return std::ranges::any_of(words, whole) ||
         (named && words.size() <= 4 && (words.size() == 1 || std::ranges::any_of(words, whose)));
}

bool NamesBirth(std::string_view name) {
  return HasAnyPart(name, {"birth", "born", "dob", "geburt", "naiss", "nacim", "nasc", "出生"});
}

bool NamesDuration(std::string_view name) {
  return HasAnyPart(name, {"duration", "elapsed", "wait", "length", "dauer", "durée", "duraci"});
}

}  // namespace twofold
