#pragma once

#include "privacy/mechanism/plan.h"

namespace twofold {

/// The most cells that a curator counts in all. It bounds the time of the noise and of the fit.
inline constexpr size_t kMostMeasuredCells = 120'000;

/// Chooses a curator's tables, from the schema alone, and shares `rho` among them.
void AddMeasurements(long double rho, Plan& plan);

/// Adds the table of one column, at a cost of `rho`.
void AddMeasurement(size_t column, long double rho, Plan& plan);

}  // namespace twofold
