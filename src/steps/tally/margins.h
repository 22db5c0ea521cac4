#pragma once

#include <span>

#include "steps/tally/estimate.h"

namespace twofold {

/// What a curator's tables say of the joint shares of `columns`, of which the last varies fastest.
/// The margins of all tables that have those columns are averaged by their precision. Empty if
/// there is none. Without `tables`, the shares are even and only their variances mean anything.
[[nodiscard]] Shares EstimateFromTables(const Plan& plan, const NoisyTables& tables, double rows,
                                        std::span<const size_t> columns);

/// Averages two independent estimates of the same shares by their precision. Either may be empty.
[[nodiscard]] Shares Combine(Shares one, const Shares& other);

}  // namespace twofold
