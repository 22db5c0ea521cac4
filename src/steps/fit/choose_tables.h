#pragma once

#include <map>
#include <utility>
#include <vector>

#include "steps/fit/moments.h"

namespace twofold {

/// A table's columns, and whether it holds joint shares.
using TableKey = std::pair<std::vector<size_t>, bool>;
using MeasuredTables = std::map<TableKey, Moments::Table>;

/// A cell's share if the table's columns were independent.
[[nodiscard]] double Apart(const Moments::Table& table, size_t cell,
                           const std::vector<PosteriorShares>& shares);

/// About how many exact answers would tell as much as a table does.
[[nodiscard]] double WorthOf(const Moments::Table& table,
                             const std::vector<PosteriorShares>& shares);

/// The tables that a fit matches: those worth the most for each cell, up to a bound on the cells.
///
/// A kept column that shows no relation to a protected one is left out. It is published as it is,
/// so the model does not need it. Its chance patterns would use up the classes, and make the
/// cross-validation weaken every relation.
[[nodiscard]] std::vector<TableKey> ChooseTables(const Tally& tally, const MeasuredTables& tables,
                                                 const std::vector<PosteriorShares>& shares);

}  // namespace twofold
