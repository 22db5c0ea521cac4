#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/codes.h"

namespace twofold {

/// Draws from any of several distributions over the same values in constant time, by Walker's
/// alias method.
class AliasTable {
 public:
  explicit AliasTable(size_t size) : size_(size) {}

  /// Adds a distribution, given as `size` weights with a positive sum.
  void Add(std::span<const double> weights);

  /// The value that 32 uniform bits give in the `distribution`th one added.
  [[nodiscard]] Code Draw(size_t distribution, uint32_t bits) const {
    const uint64_t scaled = uint64_t{bits} * size_;
    const Cell& cell = cells_[distribution * size_ + (scaled >> 32)];
    return cell.values[static_cast<uint32_t>(scaled) >= cell.cut];
  }

 private:
  struct Cell {
    uint32_t cut;
    Code values[2];
  };
  size_t size_;
  std::vector<Cell> cells_;
};

}  // namespace twofold
