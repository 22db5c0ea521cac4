#pragma once

#include <span>

#include "steps/restore/fit_rows.h"

namespace twofold {

/// Fits the regression of one column on `people`. The first of `tables` is that column's own, and
/// the others have it beside columns that are known. They measure `rows` people.
///
/// A mixture that was fitted to pairs also has relations among three columns, most of which nothing
/// measured. So if there are contexts to `hold`, which must name every known column, the mixture's
/// chances are weakened by a power below 1. The regression then makes up for that in the tables of
/// those contexts, and in nothing else.
[[nodiscard]] Regression FitColumn(const Schema& schema,
                                   std::span<const MeasuredTable* const> tables,
                                   std::span<const Context> hold, uint64_t rows,
                                   const FitParts& people, const Effort& effort);

}  // namespace twofold
