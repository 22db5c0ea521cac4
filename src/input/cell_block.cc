#include "input/cell_block.h"

#include "base/fail.h"

namespace twofold {

void CellBlock::Start(size_t column_count) {
  rows = 0;
  columns = column_count;
  bytes.Clear();
  cells.clear();
  positions.clear();
}

void CellBlock::AddCell(std::string_view cell) {
  if (bytes.size() + cell.size() > UINT32_MAX) FailInput("a block of rows is larger than 4 GB.");
  cells.push_back({static_cast<uint32_t>(bytes.size()), static_cast<uint32_t>(cell.size())});
  bytes.Append(cell);
}

void CellBlock::EndRow(uint64_t position) {
  positions.push_back(position);
  ++rows;
}

}  // namespace twofold
