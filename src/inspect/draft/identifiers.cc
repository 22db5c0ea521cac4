#include "inspect/draft/identifiers.h"

#include <arpa/inet.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <initializer_list>
#include <set>

#include "base/text.h"

namespace twofold {
namespace {

constexpr std::string_view kIdentifier = "an identifier";
constexpr std::string_view kFreeText = "free text";
constexpr std::string_view kNames = "people's names or addresses";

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

/// Whether a column's name says that it holds people's names, unlike "country_name".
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

bool HasTitle(std::string_view cell) {
  const size_t end = cell.find_first_of(". ");
  return end != std::string_view::npos && end + 2 < cell.size() &&
         Among(cell.substr(0, end),
               {"Mr", "Mrs", "Ms", "Miss", "Dr", "Prof", "Herr", "Frau", "Mme"});
}

/// Whether a cell is as "Ada Lovelace" is: two or three words, of which the outer have capitals.
bool IsNameLike(std::string_view cell) {
  const auto is_capital = [](unsigned char c) { return (c >= 'A' && c <= 'Z') || c >= 0x80; };
  const auto spaces = std::ranges::count(cell, ' ');
  return spaces >= 1 && spaces <= 2 && !cell.ends_with(' ') && is_capital(cell[0]) &&
         is_capital(cell[cell.rfind(' ') + 1]) && std::ranges::none_of(cell, IsDigit);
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

/// Whether a cell is as "12 Mill Lane" is.
bool IsStreetLike(std::string_view cell) {
  return cell.find(' ') != std::string_view::npos && std::ranges::any_of(cell, IsDigit);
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

/// How many distinct cells a column has, among how many: all of them, or a sample.
struct Variety {
  double cells = 0;
  double distinct = 0;
  double once = 0;

  explicit Variety(const ColumnProfile& profile) {
    CellCounts sampled;
    for (size_t i = 0; !profile.values && i < profile.sample.size(); ++i) {
      sampled.Add(profile.sample[i], 1);
    }
    for (const uint64_t count : (profile.values ? *profile.values : sampled).counts) {
      cells += static_cast<double>(count);
      distinct += 1;
      once += count == 1 ? 1 : 0;
    }
  }
  [[nodiscard]] double share() const { return distinct / cells; }
  [[nodiscard]] bool unique() const { return distinct == cells; }
};

template <typename Test>
double ShareOf(const TextColumn& sample, Test test) {
  double count = 0;
  for (size_t i = 0; i < sample.size(); ++i) count += test(sample[i]) ? 1 : 0;
  return count / static_cast<double>(sample.size());
}

bool NumbersIdentify(const ColumnProfile& profile, const Variety& variety, char decimal) {
  if (profile.shape.decimals > 0 && !variety.unique()) return false;
  const TextColumn& sample = profile.sample;
  std::vector<double> values;
  std::set<int> decimals;
  for (size_t i = 0; i < sample.size(); ++i) {
    const std::optional<Number> number = ParseNumber(sample[i], decimal);
    if (!number) continue;
    values.push_back(number->value());
    decimals.insert(number->decimals);
  }
  if (values.empty()) return false;
  const auto count = static_cast<double>(values.size());
  const bool ascending = std::ranges::is_sorted(values);
  std::ranges::sort(values);
  if (profile.shape.decimals > 0) {
    // Counters after a dot: 1978.1 and 1978.10 are different cells and the same number.
    return count >= 100 && decimals.size() > 1 &&
           std::ranges::adjacent_find(values) != values.end();
  }
  if (values.front() < 0) return false;
  // Phone and account numbers are long, of one length, and not round.
  const auto like_first = [&](std::string_view cell) { return cell.size() == sample[0].size(); };
  if (values.front() >= 1e6 && values.back() >= 1e7 && count >= 20 && variety.share() > 0.2 &&
      ShareOf(sample, like_first) > 0.85 &&
      ShareOf(sample, [](std::string_view cell) { return cell.ends_with('0'); }) < 0.3) {
    return true;
  }
  if (!variety.unique()) return false;
  const double span = values.back() - values.front() + 1;
  if (ascending && count >= 5 && span == count && values.front() <= 1) return true;
  // Measurements this crowded would have some equal pairs.
  const double middle = values[values.size() * 3 / 4] - values[values.size() / 4] + 1;
  return count * count / 8 / middle > 12;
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
  return Among(last, {"code", "zip", "zipcode", "postcode", "fips", "plz", "icd", "dx", "diag",
                      "diagnosis", "drg", "isco", "isic", "nace", "naics"})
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

bool IsWordy(std::string_view cell) {
  return std::ranges::count(cell, ' ') >= 3 || (cell.size() > 40 && (cell[0] & 0x80) != 0);
}

std::optional<std::string_view> Unpublishable(std::string_view name, const ColumnProfile& profile,
                                              const Notation& notation, bool measures) {
  const TextColumn& sample = profile.sample;
  if (sample.size() == 0) return profile.values ? std::nullopt : std::optional(kFreeText);
  const Variety variety(profile);
  const NameHint hint = HintOf(name);
  const bool numbers = measures && !profile.shape.leading_zero;
  if (ShareOf(sample, IsAddress) > 0.5) return kIdentifier;
  if (hint >= NameHint::kId && variety.distinct >= 2) {
    // A short list that many rows share is a category, whatever its name: "admission_type_id".
    const bool person = hint == NameHint::kPersonId;
    if (variety.share() > 0.7 || (variety.distinct > 20 && variety.share() > (person ? 0 : 0.1)) ||
        (person && variety.distinct > 5 && variety.share() > 0.1)) {
      return kIdentifier;
    }
  }
  if (numbers) {
    return NumbersIdentify(profile, variety, notation.decimal) ? std::optional(kIdentifier)
                                                               : std::nullopt;
  }
  const bool named = hint == NameHint::kName;
  if (variety.distinct >= 2 && (NamesPeople(name) || ShareOf(sample, HasTitle) > 0.5 ||
                                (named && ShareOf(sample, IsStreetLike) > 0.8))) {
    return kNames;
  }
  const std::vector<std::string> words = NameWords(name);
  if (variety.distinct > 5 && !words.empty() && IsRole(words.back()) &&
      ShareOf(sample, IsNameLike) > 0.8) {
    return kNames;
  }
  const double sentences = ShareOf(sample, IsWordy);
  const bool many = !profile.values || (variety.distinct > 200 && variety.share() > 0.2) ||
                    (variety.distinct > 15 && variety.share() > (named ? 0.2 : 0.6)) ||
                    (variety.share() > 0.7 && named && variety.distinct >= 2) ||
                    (variety.unique() && variety.cells >= 8);
  if (many) return sentences > 0.3 && !named ? kFreeText : kIdentifier;
  // Comments among which one stock answer is common.
  if (variety.once > 30 && variety.once > 0.85 * variety.distinct) return kFreeText;
  return std::nullopt;
}

}  // namespace twofold
