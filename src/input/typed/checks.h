#pragma once

#include "formats/limits.h"
#include "formats/table_info.h"
#include "input/cell_block.h"

// What the readers of typed formats have in common.

namespace twofold {

/// Whether a block should end here.
[[nodiscard]] inline bool IsFull(const CellBlock& block) {
  return block.rows >= kBlockRows || block.bytes.size() + block.cells.size() >= kBlockBytes;
}

/// Refuses a table with no columns or too many, or with names that are repeated or not UTF-8.
void CheckColumns(const TableInfo& table);

[[noreturn]] void FailLongCell(const TableInfo& table, uint64_t row, size_t column);

inline void CheckCellSize(const TableInfo& table, uint64_t row, size_t column, size_t bytes) {
  if (bytes > kMaxCellBytes) FailLongCell(table, row, column);
}

}  // namespace twofold
