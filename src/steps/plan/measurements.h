#pragma once

#include "privacy/mechanism/plan.h"

namespace twofold {

/// The most cells that a curator counts in all. It bounds the time of the noise and of the fit.
inline constexpr size_t kMostMeasuredCells = 120'000;

/// The columns of each `focus` table, ascending. It leaves out those of one value, or of none so
/// far, because a kept column may get its values later. It refuses names that do not fit.
[[nodiscard]] std::vector<std::vector<size_t>> FocusTables(const Schema& schema);

/// Chooses a curator's tables, from the schema alone, and shares `rho` among them.
void AddMeasurements(long double rho, Plan& plan);

/// Adds the table of one column, at a cost of `rho`.
void AddMeasurement(size_t column, long double rho, Plan& plan);

}  // namespace twofold
