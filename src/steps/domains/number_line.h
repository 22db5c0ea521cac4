#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "steps/domains/counts.h"

namespace twofold {

/// The people from `low` up to `high`, in a column's units.
struct Stretch {
  int64_t low = 0;
  int64_t high = 0;
  Count count;
  /// Whether it is to be a bin by itself.
  bool apart = false;

  [[nodiscard]] int64_t width() const { return high - low; }
  [[nodiscard]] double people() const { return std::max(count.people, 0.0); }
  [[nodiscard]] double density() const { return people() / static_cast<double>(width()); }
};

/// Where the numbers of a column lie.
struct NumberLine {
  /// They ascend and touch. The first and the last also count the few people beyond them.
  std::vector<Stretch> stretches;
  /// Single values that many people have. The stretches do not count them.
  std::map<int64_t, Count> points;
  Count missing;
  Count unreadable;

  [[nodiscard]] double people() const;
  /// The width of the stretches that hold all but `tail` of the people at either end.
  [[nodiscard]] int64_t Spread(double tail) const;
};

/// Counts a column by order of size, and then ever more finely where many people are, and at its
/// ends. Every edge is round. The `points` ascend, and are counted apart if many people have them.
/// It spends `share` at most, and leaves `stretches` empty if no range clearly holds anybody.
[[nodiscard]] NumberLine MeasureLine(ColumnCounts& counts, size_t column, const Scale& scale,
                                     std::span<const int64_t> points, double share);

/// The most bins of equal share that a column gets.
inline constexpr double kEvenBins = 12;

}  // namespace twofold
