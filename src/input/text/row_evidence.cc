#include "input/text/row_evidence.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <string>

#include "base/text.h"
#include "formats/formula.h"
#include "schema/scalar.h"

namespace twofold {
namespace {

/// With fewer cells below it, a value's absence says nothing.
constexpr size_t kFewestCells = 8;

/// The pattern of an identifier such as "P-0042": its text with every digit as 0. Empty without
/// digits, except that all mail addresses have one pattern.
std::string Pattern(std::string_view cell) {
  if (const size_t at = cell.find('@'); at > 0 && at != std::string_view::npos) return "@";
  if (std::ranges::none_of(cell, IsDigit)) return "";
  std::string pattern;
  for (const char c : cell) {
    if (!IsDigit(c) || !pattern.ends_with('0')) pattern += IsDigit(c) ? '0' : c;
  }
  return pattern;
}

void CompareCell(std::string_view cell, size_t place, std::span<const SampleRow> below,
                 Likeness& likeness) {
  const std::string pattern = Pattern(cell);
  std::set<std::string_view> distinct;
  size_t present = 0;
  size_t quantities = 0;
  size_t same_pattern = 0;
  for (const SampleRow& row : below) {
    const std::string_view other = CellAt(row, place);
    if (other == cell) {
      ++likeness.alike;
      return;
    }
    if (IsPlaceholder(other)) continue;
    ++present;
    distinct.insert(other);
    if (std::ranges::any_of(other, IsDigit) && IsQuantity(other)) ++quantities;
    if (!pattern.empty() && Pattern(other) == pattern) ++same_pattern;
  }
  if (present == 0) return;
  if (quantities == present && (cell == "-" || !IsPlaceholder(cell)) && !IsQuantity(cell)) {
    ++likeness.units;
  }
  if (IsPlaceholder(cell)) return;
  if (IsQuantity(cell) ? 2 * quantities > present : 2 * same_pattern > present) {
    ++likeness.alike;
  } else if (quantities == present) {
    likeness.unlike += 2;
  } else if (present >= kFewestCells && 2 * distinct.size() <= present) {
    ++likeness.unlike;
  }
}

}  // namespace

bool IsPlaceholder(std::string_view cell) {
  constexpr std::array<std::string_view, 13> kSpellings = {
      "", "?", ".", "-", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "\\N"};
  return std::ranges::find(kSpellings, cell) != kSpellings.end();
}

bool IsQuantity(std::string_view cell) {
  return ParseNumber(cell, '.') || ParseNumber(cell, ',') ||
         ParseDate(cell, DateOrder::kDayMonthYear) || ParseDate(cell, DateOrder::kMonthDayYear);
}

std::string_view CellAt(const SampleRow& row, size_t place) {
  return place < row.cells.size() ? Trim(row.cells[place]) : std::string_view();
}

size_t Filled(const SampleRow& row) {
  return std::ranges::count_if(row.cells, [](const auto& cell) { return !Trim(cell).empty(); });
}

size_t Extent(const SampleRow& row) {
  size_t extent = row.cells.size();
  while (extent > 0 && CellAt(row, extent - 1).empty()) --extent;
  return extent;
}

bool IsComment(const SampleRow& row) {
  return CellAt(row, 0).starts_with('#') || CellAt(row, 0).starts_with("//");
}

size_t UsualLength(std::span<const SampleRow> rows) {
  std::map<size_t, size_t> counts;
  for (const SampleRow& row : rows) {
    if (Extent(row) > 0) counts[row.cells.size()] += IsComment(row) ? 1 : rows.size();
  }
  std::pair<size_t, size_t> best;
  for (const auto& [length, count] : counts) best = std::max(best, {count, length});
  return best.second;
}

bool IsTotal(const SampleRow& row) {
  constexpr std::array<std::string_view, 11> kWords = {"total", "totals", "grand total", "sum",
                                                       "summe", "gesamt", "totale",      "итого",
                                                       "合计",  "总计",   "合計"};
  size_t place = 0;
  while (place < row.cells.size() && CellAt(row, place).empty()) ++place;
  std::string word = Folded(CellAt(row, place));
  if (word.ends_with(':')) word.pop_back();
  if (std::ranges::find(kWords, word) == kWords.end()) return false;
  while (++place < row.cells.size()) {
    if (!CellAt(row, place).empty() && !IsQuantity(CellAt(row, place))) return false;
  }
  return Filled(row) > 1;
}

Likeness Compare(const SampleRow& row, std::span<const SampleRow> below) {
  Likeness likeness;
  for (size_t place = 0; place < row.cells.size(); ++place) {
    if (!CellAt(row, place).empty()) CompareCell(CellAt(row, place), place, below, likeness);
  }
  return likeness;
}

size_t CountNames(const SampleRow& row, const Schema& schema) {
  std::set<std::string> cells;
  for (const std::string& cell : row.cells) cells.insert(Folded(Unescaped(cell)));
  return std::ranges::count_if(
      schema.columns, [&](const Column& column) { return cells.contains(Folded(column.name)); });
}

}  // namespace twofold
