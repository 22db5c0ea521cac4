#include "inspect/draft/missing_spellings.h"

#include <algorithm>
#include <array>
#include <map>

#include "base/fail.h"
#include "base/text.h"
#include "inspect/draft/profile.h"
#include "schema/encoder.h"

namespace twofold {
namespace {

/// Whether a column's cells are two capitals each, among which "NA" is a place.
bool HoldsPlaceCodes(const ColumnProfile& profile) {
  if (!profile.values || profile.values->cells.size() < 3) return false;
  const TextIndex& cells = profile.values->cells;
  const auto capital = [](char c) { return c >= 'A' && c <= 'Z'; };
  for (size_t i = 0; i < cells.size(); ++i) {
    if (cells[i].size() != 2 || !std::ranges::all_of(cells[i], capital)) return false;
  }
  return true;
}

}  // namespace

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

MissingSpellings::MissingSpellings(const std::vector<std::string>& spellings, char decimal)
    : decimal_(decimal) {
  for (const std::string& spelling : spellings) {
    texts_.push_back(Normalized(spelling));
    if (ParseNumber(texts_.back(), '.')) numbers_.push_back(LooseSpelling(spelling));
  }
}

bool MissingSpellings::Has(std::string_view cell) const {
  if (cell.empty() || texts_.empty()) return cell.empty();
  return std::ranges::count(texts_, Normalized(cell)) > 0 ||
         (!numbers_.empty() && std::ranges::count(numbers_, LooseSpelling(cell, decimal_)) > 0);
}

bool MissingSpellings::OccurIn(const ColumnProfile& column) const {
  return std::ranges::any_of(column.blanks, [this](const auto& blank) { return Has(blank.first); });
}

std::vector<std::string> ChooseMissing(const std::vector<const ColumnProfile*>& columns,
                                       const std::vector<std::string>& given) {
  constexpr size_t kMostGiven = 50;
  if (given.size() > kMostGiven) {
    FailUsage("{} takes at most {} spellings.", Option("missing"), kMostGiven);
  }
  if (!given.empty()) return given;
  std::map<std::string, uint64_t> counts;
  for (const ColumnProfile* column : columns) {
    const Shape& shape = column->shape;
    const bool scalar =
        column->present > 0 && (shape.numbers.exact() || shape.times.exact() ||
                                std::ranges::any_of(shape.dates, &Shape::Range::exact));
    for (const auto& [blank, count] : column->blanks) {
      const bool may_be_value = blank == "-" || blank == "." || blank == "Na" ||
                                (blank == "NA" && HoldsPlaceCodes(*column));
      if (scalar || !may_be_value) counts[blank] += count;
    }
  }
  // An empty cell is missing under any schema.
  if (counts.empty() || counts.contains("")) return {};
  return {std::ranges::max_element(counts, {}, [](auto& blank) { return blank.second; })->first};
}

}  // namespace twofold
