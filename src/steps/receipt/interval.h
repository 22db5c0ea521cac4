#pragma once

#include <cstddef>
#include <span>

#include "base/json_fwd.h"

// What a recipient can say of a statistic of the original, from a release and its replicates.

namespace twofold {

inline constexpr size_t kDefaultReplicates = 20;

/// Half the width of the interval q ± t·√(mean of d² + 3·(mean of d)²), where d is a replicate's
/// statistic less the release's q, and t is Student's quantile for as many degrees of freedom as
/// there are replicates. Those that are NaN are left out, and without any other it is NaN. `level`
/// lies between 0 and 1.
///
/// The replicates spread by s, as the release's own noise does. Their mean shift b is the shrinkage
/// of a relation that the release has shrunk already, to λ of its size. So the release's mean
/// square error is s² + (b / λ)². A pair that is graded rough or better has λ ≥ 1/2, which gives s²
/// + 4b².
[[nodiscard]] double IntervalReach(double estimate, std::span<const double> replicates,
                                   double level);

/// Whether a statistic has changed by more than another order of summing explains.
[[nodiscard]] bool StatisticDiffers(double before, double after);

/// The pairs and transitions that `receipt` grades as rough or not measured, each with its two
/// `columns`, its `grade`, and the names of some `shuffles`. A number rests on such a relation if
/// the first of those changes it, and any other does too.
[[nodiscard]] Json WeakRelations(const Json& receipt);

/// Lists each of those shuffles, with the columns of the published tables that move together in it.
/// One may be listed with several seeds. The only table of a release has an empty name.
[[nodiscard]] Json ShufflesToTry(const Json& receipt);

}  // namespace twofold
