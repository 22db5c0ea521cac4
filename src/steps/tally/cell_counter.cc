#include "steps/tally/cell_counter.h"

#include "steps/tally/bit_count.h"

namespace twofold {

void CellCounter::Count(std::span<const size_t> columns, std::span<uint64_t> cells) {
  if (columns.size() == 2 && static_cast<double>(cells.size()) < 2 * kCellsPerIncrement) {
    const size_t first = columns_[columns[0]].size;
    const size_t second = columns_[columns[1]].size;
    const std::vector<uint64_t>& one = SlicesOf(columns[0]);
    const std::vector<uint64_t>& other = SlicesOf(columns[1]);
    for (size_t word = 0; word * first < one.size(); word += kSliceWords) {
      CountCommonBits(&one[word * first], first, &other[word * second], second, cells.data());
    }
    return;
  }
  places_.assign(columns_[columns[0]].codes.size(), 0);
  for (const size_t c : columns) {
    const auto [codes, size] = columns_[c];
    for (size_t row = 0; row < codes.size(); ++row)
      places_[row] = places_[row] * static_cast<uint32_t>(size) + codes[row];
  }
  for (const uint32_t place : places_) ++cells[place];
}

const std::vector<uint64_t>& CellCounter::SlicesOf(size_t column) {
  const auto [codes, size] = columns_[column];
  std::vector<uint64_t>& slices = slices_[column];
  if (!slices.empty()) return slices;
  slices.resize((codes.size() + kSliceRows - 1) / kSliceRows * size * kSliceWords);
  for (size_t row = 0; row < codes.size(); ++row) {
    slices[(row / kSliceRows * size + codes[row]) * kSliceWords + row % kSliceRows / 64] |=
        uint64_t{1} << row % 64;
  }
  return slices;
}

}  // namespace twofold
