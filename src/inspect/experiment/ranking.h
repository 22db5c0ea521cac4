#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace twofold {

/// A mean over two or more runs, and half the width of its interval.
struct MeanInterval {
  double mean = 0;
  double margin = 0;
};

/// Student's interval, which misses with probability `risk`.
[[nodiscard]] MeanInterval IntervalOfMean(std::span<const double> runs, double risk = 0.05);

struct Ranking {
  /// The group with the lowest mean, and the next.
  size_t winner = 0;
  size_t second = 0;
  /// How far each group is above the winner, run by run. The intervals hold together with 95%
  /// confidence, allowing for every pair of groups, since any of them might have won.
  std::vector<MeanInterval> gaps;

  [[nodiscard]] bool ClearlyBehind(size_t group) const {
    return gaps[group].mean > gaps[group].margin;
  }
};

/// `scores` is indexed by group, then by run. Lower is better.
[[nodiscard]] Ranking Rank(const std::vector<std::vector<double>>& scores);

}  // namespace twofold
