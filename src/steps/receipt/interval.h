#pragma once

#include <cstddef>
#include <span>

#include "base/json_fwd.h"

// What a recipient can say of a statistic of the original, from a release and its replicates.

namespace twofold {

inline constexpr size_t kDefaultReplicates = 20;

/// What a release has flattened, its replicates cannot flatten again, so they stray less from it
/// than it does from the original. Chosen with `bench/intervals`.
inline constexpr int kReplicateVarianceFactor = 3;

/// Half the width of the interval q ± t·√(3·mean of (q_i − q)²), where t is Student's quantile for
/// as many degrees of freedom as there are replicates. Those that are NaN are left out, and without
/// any other it is NaN. `level` lies between 0 and 1.
[[nodiscard]] double IntervalReach(double estimate, std::span<const double> replicates,
                                   double level);

/// Whether a statistic has changed by more than another order of summing explains.
[[nodiscard]] bool StatisticDiffers(std::span<const double> before, std::span<const double> after);

/// A statistic rests on a pair of columns if it changes when either is shuffled. This lists each
/// column of a pair that `receipt` grades as not measured, with the columns of the published tables
/// that move together to shuffle it. The only table of a release has an empty name.
[[nodiscard]] Json ShufflesToTry(const Json& receipt);

}  // namespace twofold
