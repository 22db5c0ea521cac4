#include "inspect/draft/value_list.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "base/text.h"
#include "inspect/draft/identifiers.h"
#include "inspect/draft/typed_answers.h"
#include "schema/encoder.h"

namespace twofold {
namespace {

/// Spellings that a schema would match loosely, the commonest first.
using Variants = std::vector<Answer>;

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
  const auto camel = [](const Answer& variant) {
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

/// The cells of a column, by the value that each is a spelling of.
class CellSpellings {
 public:
  explicit CellSpellings(char decimal) : decimal_(decimal) {}

  void Add(std::string_view cell, uint64_t rows) {
    std::string spelling = Normalized(cell);
    if (LooseSpelling(spelling, decimal_) != LooseSpelling(spelling)) {
      std::ranges::replace(spelling, ',', '.');
    }
    spacings_[PlainSpaces(spelling)][spelling] += rows;
  }

  /// The values. Variants that are short codes, such as "Aa" and "aa", may differ in meaning, so
  /// they stay apart unless they are rare or the column's words show careless typing.
  std::vector<Answer> Merge(Listing& listing) {
    std::map<std::string, Variants> groups;
    for (const auto& [plain, spellings] : spacings_) {
      Answer usual{
          std::ranges::max_element(spellings, {}, [](auto& s) { return s.second; })->first};
      for (const auto& [spelling, rows] : spellings) usual.rows += rows;
      listing.merged += spellings.size() - 1;
      groups[LooseSpelling(plain)].push_back(std::move(usual));
    }
    bool careless = false;
    for (auto& [loose, variants] : groups) {
      std::ranges::stable_sort(variants, std::greater(), &Answer::rows);
      careless |= variants.size() > 1 && AreOneWord(variants) && !ParseNumber(loose, '.');
    }
    std::vector<Answer> answers;
    for (const auto& [loose, variants] : groups) {
      const bool slips =
          variants.size() > 1 && groups.size() > 1 && 10 * variants[1].rows < variants[0].rows;
      const bool one = variants.size() == 1 || careless || slips || AreOneWord(variants);
      for (size_t v = 0; v < variants.size(); ++v) {
        if (v == 0 || !one) answers.push_back({variants[v].text});
        answers.back().rows += variants[v].rows;
        value_of_[PlainSpaces(variants[v].text)] = answers.back().text;
      }
      (one ? listing.merged : listing.alike) += variants.size() - 1;
    }
    return answers;
  }

  /// A schema matches letter case by itself, and must be told of other spaces.
  void SetMerge(Column& column) const {
    for (const auto& [plain, spellings] : spacings_) {
      const std::string& value = value_of_.at(plain);
      for (const auto& [spelling, rows] : spellings) {
        if (spelling == value || LooseSpelling(spelling) == LooseSpelling(value)) continue;
        const auto listed = std::ranges::find(column.values, value);
        if (listed != column.values.end())
          column.merge.emplace_back(spelling, listed - column.values.begin());
      }
    }
    std::ranges::sort(column.merge);
  }

 private:
  char decimal_;
  /// By the text with plain spaces: the rows of each spelling, and the value that it counts as.
  std::map<std::string, std::map<std::string, uint64_t>> spacings_;
  std::map<std::string, std::string> value_of_;
};

}  // namespace

void SortValues(std::vector<std::string>& values) {
  std::vector<decltype(NaturalOrder(""))> keys;
  keys.reserve(values.size());
  for (const std::string& value : values) keys.push_back(NaturalOrder(value));
  std::ranges::sort(keys);
  for (size_t i = 0; i < keys.size(); ++i) values[i] = std::move(std::get<3>(keys[i]));
}

void OrderValues(const std::vector<std::string>& order, Column& column) {
  std::map<std::string, size_t> ranks;
  for (const std::string& value : order) ranks.emplace(Normalized(value), ranks.size());
  const std::vector<std::string> before = column.values;
  std::ranges::stable_sort(column.values, {}, [&](const std::string& value) {
    const auto found = ranks.find(value);
    return found == ranks.end() ? SIZE_MAX : found->second;
  });
  const auto moved = [&](Code code) {
    return static_cast<Code>(std::ranges::find(column.values, before[code]) -
                             column.values.begin());
  };
  if (column.other) column.other = moved(*column.other);
  for (auto& [spelling, code] : column.merge) code = moved(code);
}

Listing ListValues(const TableProfile& table, size_t position, const MissingSpellings& missing,
                   bool hide, Column& column) {
  const ColumnProfile& profile = table.columns[position];
  CellSpellings spellings(table.info.notation.decimal);
  const CellCounts& counts = *profile.values;
  for (size_t i = 0; i < counts.cells.size(); ++i) spellings.Add(counts.cells[i], counts.counts[i]);
  for (const auto& [blank, rows] : profile.blanks) {
    if (!missing.Has(blank)) spellings.Add(blank, rows);
  }
  Listing listing;
  std::vector<Answer> answers = spellings.Merge(listing);

  // Numbers are nobody's words.
  const bool words = !profile.shape.numbers.exact() && !profile.shape.dates[0].exact();
  std::vector<bool> typed(answers.size());
  if (hide && words) typed = FindTyped(column.name, answers, table.rows);
  for (size_t i = 0; i < answers.size(); ++i) {
    if (typed[i] || answers[i].rows < profile.min_count || (hide && IsAddress(answers[i].text))) {
      ++listing.hidden;
      listing.hidden_rows += answers[i].rows;
    } else {
      column.values.push_back(answers[i].text);
      listing.rare += answers[i].rows < 5 ? 1 : 0;
    }
  }
  SortValues(column.values);
  if (column.values.size() + (listing.hidden > 0 ? 1 : 0) > kMaxValues) return listing;
  if (listing.hidden > 0) {
    const auto other = std::ranges::find(column.values, "other", Folded);
    column.other = static_cast<Code>(other - column.values.begin());
    if (other == column.values.end()) column.values.emplace_back("Other");
  }
  spellings.SetMerge(column);
  if (!profile.order.empty()) OrderValues(profile.order, column);
  return listing;
}

}  // namespace twofold
