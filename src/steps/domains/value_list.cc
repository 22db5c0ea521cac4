#include "steps/domains/value_list.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>

#include "base/text.h"
#include "schema/encoder.h"
#include "steps/domains/grid.h"

namespace twofold {
namespace {

/// Spellings that differ in letter case, spaces or final zeros alone, the commonest first.
using Variants = std::vector<CommonValue>;

bool IsCapital(char c) { return c >= 'A' && c <= 'Z'; }
bool IsSmall(char c) { return c >= 'a' && c <= 'z'; }

/// With one plain space for each run of white space.
std::string PlainSpaces(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    const std::string_view rest = Trim(text);
    if (rest.size() < text.size()) plain += ' ';
    plain += rest.substr(0, 1);
    text = rest.substr(std::min<size_t>(1, rest.size()));
  }
  return plain;
}

/// Whether the variants are plainly one word or number: "Yes", "yes" and "YES", or 1 and 1.0.
bool AreOneWord(const Variants& variants) {
  const std::string& usual = variants[0].text;
  if (ParseNumber(usual, '.')) {
    return std::ranges::any_of(variants,
                               [](auto& v) { return v.text.find('.') == std::string::npos; });
  }
  const auto camel = [](const CommonValue& variant) {
    const auto rises = [](char a, char b) { return IsSmall(a) && IsCapital(b); };
    return std::ranges::adjacent_find(variant.text, rises) != variant.text.end();
  };
  return usual.size() >= 3 && std::ranges::none_of(variants, camel);
}

/// Numbers by size, also inside text, and regardless of letter case.
auto NaturalOrder(const std::string& value) {
  const std::optional<Number> number = ParseNumber(value, '.');
  // Each run of digits is preceded by its length, so that "9th" comes before "10th".
  std::string natural;
  const std::string folded = Folded(value);
  for (auto at = folded.begin(); at != folded.end();) {
    const auto end = IsDigit(*at) ? std::find_if_not(at, folded.end(), IsDigit) : at + 1;
    if (IsDigit(*at)) natural += fmt::format("{:03}", end - at);
    natural.append(at, end);
    at = end;
  }
  return std::tuple(!number, number ? number->value() : 0, std::move(natural), value);
}

std::map<std::string, Variants> GroupVariants(std::span<const CommonValue> common, char decimal) {
  std::map<std::string, Count> spellings;
  for (const CommonValue& value : common) {
    std::string text = Normalized(value.text);
    if (LooseSpelling(text, decimal) != LooseSpelling(text)) std::ranges::replace(text, ',', '.');
    spellings[text] += value.count;
  }
  std::map<std::string, Variants> groups;
  for (const auto& [text, count] : spellings)
    groups[LooseSpelling(PlainSpaces(text))].push_back({.text = text, .count = count});
  for (auto& [loose, variants] : groups)
    std::ranges::stable_sort(variants, {}, [](const CommonValue& v) { return -v.count.people; });
  return groups;
}

}  // namespace

std::vector<Count> ListValues(std::span<const CommonValue> common, char decimal, bool labels,
                              Column& column) {
  const std::map<std::string, Variants> groups = GroupVariants(common, decimal);
  // Short codes such as "Aa" and "aa" may differ in meaning. They stay apart unless one is rare, or
  // the column's words show careless typing.
  const bool careless = std::ranges::any_of(groups, [](const auto& group) {
    return group.second.size() > 1 && AreOneWord(group.second) && !ParseNumber(group.first, '.');
  });
  std::map<std::string, Count> people;
  std::map<std::string, std::string> respaced;
  for (const auto& [loose, variants] : groups) {
    const CommonValue& usual = variants[0];
    for (const CommonValue& variant : variants) {
      const bool slip = groups.size() > 1 && 10 * variant.count.people < usual.count.people;
      const bool same = !labels && (careless || slip || AreOneWord(variants) ||
                                    PlainSpaces(variant.text) == PlainSpaces(usual.text));
      people[same ? usual.text : variant.text] += variant.count;
      // A schema matches letter case by itself, and must be told of other spaces.
      if (same && LooseSpelling(variant.text) != LooseSpelling(usual.text))
        respaced[variant.text] = usual.text;
    }
  }
  for (const auto& [text, count] : people) column.values.push_back(text);
  SortValues(column.values);
  for (const auto& [text, value] : respaced)
    column.merge.emplace_back(text,
                              std::ranges::find(column.values, value) - column.values.begin());
  std::vector<Count> counts;
  counts.reserve(column.values.size());
  for (const std::string& value : column.values) counts.push_back(people.at(value));
  return counts;
}

bool AreLabels(std::span<const CommonValue> common, const Scale& scale, double people) {
  constexpr size_t kFewestLabels = 5;
  constexpr double kFewestRepeats = 3;
  const std::vector<int64_t> codes = UsualCodes(scale.type, scale.digits);
  const Column column{.type = scale.type, .digits = scale.digits, .date_order = scale.order};
  std::vector<int64_t> numbers;
  double covered = 0;
  double left = people;
  for (const CommonValue& value : common) {
    const std::optional<int64_t> units = ParseUnits(value.text, column, {scale.decimal});
    if (!units) continue;
    // Amounts are often none.
    if (column.numeric() && *units == 0 && 4 * value.count.people > people) return false;
    if (std::ranges::binary_search(codes, *units)) {
      left -= value.count.people;
    } else if (value.count.people >= kFewestRepeats) {
      numbers.push_back(*units);
      covered += value.count.people;
    }
  }
  std::ranges::sort(numbers);
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
  const auto is_round = [](int64_t units) { return units % 5 == 0; };
  const double coverage = std::min(covered / std::max(left, 1.0), 1.0);
  // A date that is not listed has no place, so dates are listed only if all of them can be.
  if (numbers.size() < kFewestLabels || coverage < (column.numeric() ? 0.25 : 0.99) ||
      2 * std::ranges::count_if(numbers, is_round) > std::ssize(numbers)) {
    return false;
  }
  // Where measurements are common, so are the numbers between them, as far as chance lets them be.
  const auto middle =
      std::span(numbers).subspan(numbers.size() / 10, numbers.size() - numbers.size() / 10 * 2);
  int64_t step = 0;
  for (const int64_t number : middle) step = std::gcd(step, number - middle.front());
  const int64_t places = (middle.back() - middle.front()) / step + 1;
  const double filled = static_cast<double>(middle.size()) / static_cast<double>(places);
  return filled < (column.numeric() ? 0.58 * coverage * coverage : 0.05);
}

bool IsBlank(std::string_view cell) {
  constexpr std::array<std::string_view, 13> kBlanks = {
      "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "nat", "null", "#null!", "\\n", "?", ".", "-"};
  if (cell.empty()) return true;
  if (cell.size() > 6 || IsDigit(cell.back())) return false;
  const std::string folded = Folded(cell);
  // "Nat" and "Nan" are names.
  if (cell == "Nan" || (folded == "nat" && cell != "NaT")) return false;
  return std::ranges::find(kBlanks, folded) != kBlanks.end();
}

void SortValues(std::vector<std::string>& values) {
  std::vector<decltype(NaturalOrder(""))> keys;
  keys.reserve(values.size());
  for (const std::string& value : values) keys.push_back(NaturalOrder(value));
  std::ranges::sort(keys);
  for (size_t i = 0; i < keys.size(); ++i) values[i] = std::move(std::get<3>(keys[i]));
}

}  // namespace twofold
