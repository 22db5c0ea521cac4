#pragma once

#include <cstddef>

#include "privacy/mechanism/channel.h"

namespace twofold {

/// What a report says of one value of a column. With n the number of reported codes that have
/// this value, (n − offset) / gain is an unbiased estimate of whether the person has it.
/// The default is a kept column, which is seen exactly.
struct Noise {
  double offset = 0;
  double gain = 1;
  /// The estimate's variance for a person who has the value, and for one who does not.
  double present = 0;
  double absent = 0;

  /// The variance that the perturbation adds, for a value with this share.
  [[nodiscard]] double Added(double share) const { return share * present + (1 - share) * absent; }
  /// The same with the differences between people.
  [[nodiscard]] double Total(double share) const { return Added(share) + share * (1 - share); }
};

/// For some of the columns of a question, which together have `values` values.
[[nodiscard]] Noise NoiseOf(const Channel& channel, size_t values);

}  // namespace twofold
