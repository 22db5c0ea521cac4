#pragma once

#include <cstdint>

namespace twofold {

/// How often an event occurred for each of two people, in `trials` trials each.
struct Occurrences {
  uint64_t likelier = 0;
  uint64_t rarer = 0;
  uint64_t trials = 0;
};

/// A lower bound on the logarithm of the ratio of the event's two probabilities, or 0 if that is
/// larger. It is wrong with probability at most `risk`. It rests on Clopper and Pearson's exact
/// limits, because a normal approximation fails at small risks and small counts.
[[nodiscard]] double LossLowerBound(const Occurrences& counts, double risk);

}  // namespace twofold
