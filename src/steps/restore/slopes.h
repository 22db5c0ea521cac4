#pragma once

#include <span>
#include <vector>

namespace twofold {

/// For each bin, how much the logarithm of the density rises from its lower edge to its upper one.
/// `shares` are the bins' estimated shares, which are positive; only their ratios count.
///
/// The density is exponential within a bin. At an inner edge it aims for the level between those at
/// the middles of the two bins. An end bin starts at that level, and falls away as fast as it must
/// to hold its share.
[[nodiscard]] std::vector<double> BinSlopes(std::span<const double> widths,
                                            std::span<const double> shares);

}  // namespace twofold
