#pragma once

#include <vector>

#include "output/public_page/table_counts.h"
#include "steps/tally/estimate.h"

namespace twofold {

/// A 95% interval for the weighted share of each value of column `c` in the original. `plain` are
/// the estimates of its unweighted shares. Empty unless it was measured together with the weight.
[[nodiscard]] std::vector<Share::Interval> WeightedIntervals(const Tally& tally, size_t c,
                                                             const Shares& plain,
                                                             const WeightCounts& weights);

}  // namespace twofold
