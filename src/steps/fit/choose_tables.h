#pragma once

#include <vector>

#include "steps/fit/measure.h"

namespace twofold {

/// About how many exact answers would tell as much as a table does.
[[nodiscard]] double WorthOf(const Moments::Table& table);

/// Those of the tables `among` that are worth the most for each cell, up to a bound on the cells.
[[nodiscard]] std::vector<TableKey> WorthiestTables(const PooledTables& tables,
                                                    const std::vector<TableKey>& among);

/// The worthiest tables for a mixture to match.
///
/// A kept column that shows no relation to a protected one is left out. It is published as it is,
/// so the model does not need it. Its chance patterns would use up the classes, and make the
/// cross-validation weaken every relation.
[[nodiscard]] std::vector<TableKey> ChooseTables(const Tally& tally, const PooledTables& tables);

}  // namespace twofold
