#pragma once

#include "plan/plan.h"

namespace twofold {

/// The exact ε of a whole person, from the thresholds: the most that any draw of questions spends.
[[nodiscard]] long double PersonLoss(const Plan& plan);

/// The same for a change in one column alone.
[[nodiscard]] long double ColumnLoss(const Plan& plan, size_t column);

/// The figure to publish for a loss: rounded up to nine decimals.
[[nodiscard]] double RoundUp(long double loss);

}  // namespace twofold
