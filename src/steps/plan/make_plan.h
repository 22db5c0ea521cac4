#pragma once

#include "privacy/mechanism/plan.h"

namespace twofold {

inline constexpr double kLeastEpsilon = 0.01;
inline constexpr double kMostEpsilon = 1000;

/// Refuses a budget that is absent, doubled or out of range, as a usage error.
void CheckBudget(const Budget& budget);

[[nodiscard]] Plan MakePlan(Schema schema, const Budget& budget);

}  // namespace twofold
