#pragma once

#include <cstdint>
#include <utility>

namespace twofold {

/// How often an event occurred for each of two people, in `trials` trials each.
struct Occurrences {
  uint64_t likelier = 0;
  uint64_t rarer = 0;
  uint64_t trials = 0;
};

/// Clopper and Pearson's limits on a probability. One of them is wrong with probability at most
/// `risk`. They are exact, where a normal approximation fails at small risks and small counts.
[[nodiscard]] std::pair<double, double> ChanceLimits(uint64_t count, uint64_t trials, double risk);

/// A lower bound on the logarithm of the ratio of the event's two probabilities, or 0 if that is
/// larger. It is wrong with probability at most `risk`.
[[nodiscard]] double LossLowerBound(const Occurrences& counts, double risk);

}  // namespace twofold
