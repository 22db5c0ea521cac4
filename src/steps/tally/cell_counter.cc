#include "steps/tally/cell_counter.h"

#include <algorithm>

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
  for (size_t first = 0; first < codes.size(); first += kSliceRows) {
    uint64_t* const tile = &slices[first / kSliceRows * size * kSliceWords];
    const size_t rows = std::min(kSliceRows, codes.size() - first);
    // Rows that follow each other go to different words, so that no store waits for the last.
    for (size_t row = 0; row < rows; row += kSliceWords) {
      const uint64_t bit = uint64_t{1} << row / kSliceWords;
      const Code* const own = &codes[first + row];
      for (size_t word = 0; word < std::min(kSliceWords, rows - row); ++word)
        tile[own[word] * kSliceWords + word] |= bit;
    }
  }
  return slices;
}

}  // namespace twofold
