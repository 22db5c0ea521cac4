#pragma once

#include <cstdint>
#include <vector>

namespace twofold {

/// Up to about twenty round edges that follow the distribution of `sample`, which is not empty.
/// They enclose `least` and `most` with room to spare, so as not to show either. A value that a
/// large share of the sample has gets a bin to itself. All figures are in a column's units.
[[nodiscard]] std::vector<int64_t> ChooseBins(std::vector<int64_t> sample, int64_t least,
                                              int64_t most, bool dates);

}  // namespace twofold
