#pragma once

#include <cstdint>
#include <vector>

#include "formats/csv/dialect.h"
#include "formats/table_info.h"
#include "input/cell_block.h"
#include "twofold/message.h"

namespace twofold {

/// How the cells of a text row become the columns of a table.
struct RowShape {
  CsvDialect dialect;
  /// For each column, its place in a row; ascending. Every other cell must be empty.
  std::vector<size_t> places;
  /// The most cells in a row, counting empty ones after the last column.
  size_t most_cells = 0;
  /// Whether a row of nothing but delimiters is a person whose values are all missing.
  bool blank_is_person = false;
};

/// Cuts `block.bytes`, whole rows of UTF-8 that begin on `first_line`, into cells. Returns how many
/// rows of nothing but delimiters it passed over. A malformed row is an input error.
uint64_t SplitRows(const RowShape& shape, const TableInfo& table, uint64_t first_line,
                   CellBlock& block);

/// Errors that the header and the rows have in common. `where` begins the message.
[[noreturn]] void FailMisquoted(const Place& where);
[[noreturn]] void FailTooWide(const Place& where);
[[noreturn]] void FailLongCell(const Place& where);
[[noreturn]] void FailLongRow(const Place& where, bool in_quotes);

}  // namespace twofold
