#include "input/csv/swallowed_rows.h"

#include <algorithm>
#include <vector>

#include "base/fail.h"

namespace twofold {
namespace {

/// The delimiters in each line that is not empty; the first and last lines always count.
std::vector<size_t> DelimitersByLine(std::string_view cell, char delimiter) {
  std::vector<size_t> counts;
  for (size_t start = 0; start <= cell.size();) {
    const size_t end = std::min(cell.find_first_of("\r\n", start), cell.size());
    if (end > start || start == 0 || end == cell.size()) {
      counts.push_back(std::ranges::count(cell.substr(start, end - start), delimiter));
    }
    start = end + 1;
  }
  return counts;
}

/// In prose a space follows every comma, and in a table without padding it does not.
bool IsProse(std::string_view cell, const CsvDialect& dialect) {
  if (dialect.padded || dialect.delimiter == '\t') return false;
  for (size_t i = 0; i < cell.size(); ++i) {
    if (cell[i] == dialect.delimiter && !cell.substr(i + 1).starts_with(' ')) return false;
  }
  return true;
}

}  // namespace

void RefuseSwallowedRows(std::string_view cell, size_t column, size_t width,
                         const CsvDialect& dialect, const Place& where) {
  if (width < 2 || IsProse(cell, dialect)) return;
  const std::vector<size_t> lines = DelimitersByLine(cell, dialect.delimiter);
  if (lines.size() < 2) return;
  // The first line would be the rest of one row, and the last the start of another.
  const bool ends_fit = lines.front() + column + 1 >= width && lines.back() >= column;
  const auto whole_rows = static_cast<size_t>(std::ranges::count(lines, width - 1));
  if (!ends_fit && (width == 2 || whole_rows < 2)) return;
  FailInput(where,
            "a quoted cell runs over {} lines that look like rows of the table, which would be "
            "published unprotected.\nLook for a stray quote. If the cell is right, remove its line "
            "breaks.",
            lines.size());
}

}  // namespace twofold
