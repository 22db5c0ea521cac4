#pragma once

#include <string_view>

#include "privacy/mechanism/plan.h"

namespace twofold {

inline constexpr double kLeastEpsilon = 0.01;
inline constexpr double kMostEpsilon = 1000;

/// Refuses a budget that is absent, doubled or out of range, as a usage error.
void CheckBudget(const Budget& budget);

[[nodiscard]] Plan MakePlan(Schema schema, const Budget& budget);

/// A whole number from 1, or "auto".
[[nodiscard]] size_t ParseQuestionColumns(std::string_view text);

/// Refuses a schema that leaves protected columns open, or whose `rest` is not dropped.
void RequireDescribed(const Schema& schema);

}  // namespace twofold
