#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "schema/scalar.h"

namespace twofold {

// All figures here are in a column's units.

/// The least and the greatest value that a column can have. Rounding outward may double a bound.
struct Limits {
  int64_t least = -kMaxUnits / 4;
  int64_t most = kMaxUnits / 4;
};

/// About twenty round edges at most that follow the distribution of `sample`, which is not empty,
/// into its tails. They enclose all of it but a few outliers, and stay within `limits`. A value
/// that a large share of the sample has gets a bin to itself.
[[nodiscard]] std::vector<int64_t> ChooseBins(std::vector<int64_t> sample, ColumnType type,
                                              Limits limits = {}, size_t min_count = 1);

/// The roundest value from `low` to `high`.
[[nodiscard]] int64_t RoundestEdge(int64_t low, int64_t high, ColumnType type);

/// Joins each bin that holds only special or missing numbers to a neighbour, as a schema must.
void RemoveReservedBins(const std::vector<std::string>& missing, Column& column);

}  // namespace twofold
