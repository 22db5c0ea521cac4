#pragma once

#include <optional>
#include <string>
#include <vector>

namespace twofold {

/// An error beside its two yardsticks.
struct Errors {
  double released = 0;
  double resampled = 0;
  double shuffled = 0;
};

/// Whether a column with this total variation distance is too far off to use.
[[nodiscard]] bool IsFar(const Errors& column);

/// What the mean total variation distances of columns and of pairs mean for a recipient: one
/// paragraph for each, whose first sentence stands alone.
[[nodiscard]] std::vector<std::string> Verdict(const Errors& columns,
                                               const std::optional<Errors>& pairs);

/// A paragraph on the most related tenth of `pairs`, since the many unrelated ones swamp a mean.
/// Nothing if there are few pairs, or no relations.
[[nodiscard]] std::optional<std::string> OnStrongestPairs(std::vector<Errors> pairs);

}  // namespace twofold
