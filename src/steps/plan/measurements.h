#pragma once

#include "privacy/mechanism/design.h"
#include "schema/schema.h"

namespace twofold {

/// The most cells that a curator counts in all. It bounds the time of the noise and of the fit.
inline constexpr size_t kMostMeasuredCells = 120'000;

/// Chooses a curator's tables and their weights, from the schema alone. Without `relations`, they
/// are those of single columns.
[[nodiscard]] std::map<ColumnSet, long double> TablesToMeasure(const Schema& schema,
                                                               bool relations);

}  // namespace twofold
