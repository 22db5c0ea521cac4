#pragma once

#include <any>
#include <cstdint>
#include <string_view>
#include <vector>

#include "base/buffer.h"

namespace twofold {

/// Consecutive rows of a table, as UTF-8 text with quoting removed. A null is an empty cell.
/// Every cell may be read `kPadding` bytes past its end.
struct CellBlock {
  struct Span {
    uint32_t offset;
    uint32_t size;
  };

  size_t rows = 0;
  size_t columns = 0;
  Buffer bytes;
  /// Row by row; it may be longer than rows × columns.
  std::vector<Span> cells;
  /// For each row, the line (in a text file) or row (elsewhere) where it starts, counted from 1.
  std::vector<uint64_t> positions;
  /// What a reader's Fetch leaves for its Split, if that is not bytes.
  std::any fetched;

  [[nodiscard]] std::string_view at(size_t row, size_t column) const {
    const Span span = cells[row * columns + column];
    return {bytes.data() + span.offset, span.size};
  }

  /// For readers that produce one cell at a time: Start, then AddCell and EndRow.
  void Start(size_t column_count);
  void AddCell(std::string_view cell);
  void EndRow(uint64_t position);
};

}  // namespace twofold
