#pragma once

#include <cstdint>
#include <vector>

#include "base/text_column.h"
#include "input/cell_block.h"

namespace twofold {

/// An even sample of a table's rows, in which a draft compares columns with each other. It depends
/// on the rows alone, and not on where blocks end.
class RowSample {
 public:
  /// A table of more than 250 columns is not sampled.
  explicit RowSample(const std::vector<size_t>& positions);
  /// Of any number of columns.
  RowSample(std::vector<size_t> positions, size_t most_rows);

  /// Takes the blocks in order.
  void Add(const CellBlock& block);

  /// The sampled cells of the column at `position`, with long ones cut. None if it was not wanted.
  [[nodiscard]] const TextColumn& at(size_t position) const;

 private:
  /// Keeps the rows whose scattered number ends in one more zero bit.
  void Halve();

  std::vector<size_t> positions_;
  size_t most_rows_;
  uint64_t seen_ = 0;
  int level_ = 0;
  std::vector<int> levels_;
  /// One for each of the positions, and then an empty one.
  TextColumns cells_;
};

}  // namespace twofold
