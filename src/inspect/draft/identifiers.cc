#include "inspect/draft/identifiers.h"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <set>

#include "base/text.h"

namespace twofold {
namespace {

constexpr std::string_view kIdentifier = "an identifier";
constexpr std::string_view kFreeText = "free text";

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
  const TextColumn& sample = profile.sample;
  std::vector<double> values;
  std::set<int> decimals;
  for (size_t i = 0; i < sample.size(); ++i) {
    const Number number = ParseNumber(sample[i], decimal).value_or(Number());
    values.push_back(number.value());
    decimals.insert(number.decimals);
  }
  const auto count = static_cast<double>(values.size());
  const bool ascending = std::ranges::is_sorted(values);
  std::ranges::sort(values);
  if (profile.shape.decimals > 0) {
    // Counters after a dot: 1978.1 and 1978.10 are different cells and the same number.
    return variety.unique() && count >= 100 && decimals.size() > 1 &&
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
  if (Among(last, {"email", "mail", "ssn", "mrn", "phone", "telephone", "passport", "username",
                   "pid", "uid", "idcode", "nhs", "身份证号", "学号", "工号", "手机号"}) ||
      (alone && (last == "id" || IsPerson(last))) ||
      (last.ends_with("id") && IsPerson(last.substr(0, last.size() - 2))) ||
      (IsIdWord(last) && std::ranges::any_of(words, IsPerson)) ||
      (first == "id" && IsPerson(last))) {
    return NameHint::kPersonId;
  }
  if (IsIdWord(last) || first == "id" || last.ends_with("编号") || last.ends_with("序号") ||
      (alone && Among(last, {"rownames", "rowname", "rowid", "row", "index", "unnamed", "seqn"}))) {
    return NameHint::kId;
  }
  if (Among(last, {"name", "surname", "firstname", "lastname", "fullname", "address", "street",
                   "fax", "姓名"})) {
    return NameHint::kName;
  }
  return Among(last, {"code", "zip", "zipcode", "postcode", "fips", "plz"}) ? NameHint::kCode
                                                                            : NameHint::kNone;
}

bool IsEmailAddress(std::string_view cell) {
  const size_t at = cell.find('@');
  return at != 0 && at != std::string_view::npos && cell.find('.', at) != std::string_view::npos &&
         cell.find(' ') == std::string_view::npos;
}

std::optional<std::string_view> Unpublishable(std::string_view name, const ColumnProfile& profile,
                                              const Notation& notation) {
  const TextColumn& sample = profile.sample;
  if (sample.size() == 0) return profile.values ? std::nullopt : std::optional(kFreeText);
  const Variety variety(profile);
  const NameHint hint = HintOf(name);
  const bool numbers = profile.shape.numbers.holds && !profile.shape.leading_zero;
  if (ShareOf(sample, IsEmailAddress) > 0.5) return kIdentifier;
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
  const auto wordy = [](std::string_view cell) {
    return std::ranges::count(cell, ' ') >= 3 || (cell.size() > 40 && (cell[0] & 0x80) != 0);
  };
  const double sentences = ShareOf(sample, wordy);
  const bool named = hint == NameHint::kName;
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
