#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json_fwd.h"

namespace twofold {

/// An error beside its two yardsticks.
struct Errors {
  double released = 0;
  double resampled = 0;
  double shuffled = 0;
};

/// The figure `key` of a column, a pair or an evaluation with its yardsticks, if it has one.
[[nodiscard]] std::optional<Errors> ErrorsOf(const Json& entry, const char* key);

/// The errors in a column's means and quantiles, if it has numbers.
[[nodiscard]] std::optional<Errors> NumberErrorsOf(const Json& column);

/// How far something is from the original. The first is no further than a second sample.
enum class Level { kSampling, kClose, kRough, kFar };
[[nodiscard]] std::string_view Name(Level level);

struct Judgement {
  Level level;
  /// The error, over that from which it counts as far.
  double severity;

  [[nodiscard]] bool off() const { return level >= Level::kRough; }
  auto operator<=>(const Judgement&) const = default;
};

/// Of a total variation distance, and of a column's `quantile_error`.
[[nodiscard]] Judgement JudgeShares(const Errors& errors);
[[nodiscard]] Judgement JudgeNumbers(const Errors& errors);

/// Whether a pair has a clear relation, of which the release keeps under half.
[[nodiscard]] bool LostItsRelation(const Errors& pair);

/// What the mean total variation distances of columns and of pairs mean for a recipient: one
/// paragraph for each, whose first sentence stands alone. So many columns are `off`, in their
/// shares or their numbers.
[[nodiscard]] std::vector<std::string> Verdict(const Errors& columns,
                                               const std::optional<Errors>& pairs, size_t off = 0);

/// A paragraph on the numbers of children, and on pairs across a join, if there are links.
[[nodiscard]] std::optional<std::string> OnLinks(const std::optional<Errors>& children,
                                                 const std::optional<Errors>& joins);

/// A paragraph on the most related tenth of `pairs`, since the many unrelated ones swamp a mean.
/// Nothing if there are few pairs, or no relations.
[[nodiscard]] std::optional<std::string> OnStrongestPairs(std::vector<Errors> pairs);

}  // namespace twofold
