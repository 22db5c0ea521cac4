#pragma once

#include <span>

#include "steps/restore/term_passes.h"

namespace twofold {

/// The most tables of one column's regression.
inline constexpr size_t kMostTerms = 64;

/// A mixture that was fitted to pairs also has relations among three columns, most of which nothing
/// measured. So its chances are raised to this power, where a regression can make up for that in
/// the tables with every known column.
inline constexpr float kWeakPower = 0.2F;

struct Held {
  /// None, then each of the known columns, and then those of the measured triples.
  std::vector<TermContext> contexts;
  /// Whether all of them fitted within the bounds of a regression.
  bool all = true;
};
[[nodiscard]] Held ContextsToHold(const Schema& schema, size_t column,
                                  std::span<const size_t> known,
                                  std::span<const MeasuredTable* const> tables);

/// Terms on the contexts to `hold`, for a fit with the mixture at `power`. Their targets are the
/// tables that the whole mixture gives to `people`, each moved toward its measurement as far as the
/// noise allows. Those people stand for so many `units`, which is `scale` times as many as were
/// measured.
[[nodiscard]] std::vector<FitTerm> HeldTerms(const Schema& schema,
                                             std::span<const MeasuredTable* const> tables,
                                             std::span<const TermContext> hold, double units,
                                             double scale, float power, const FitParts& people,
                                             const Executor& executor);

/// Fits the regression of one column on `people`. The first of `tables` is that column's own, and
/// the others have it beside columns that are known. They measure `rows` people.
/// With contexts to `hold`, the mixture is weakened.
[[nodiscard]] Regression FitColumn(const Schema& schema,
                                   std::span<const MeasuredTable* const> tables,
                                   std::span<const TermContext> hold, uint64_t rows,
                                   const FitParts& people, const Executor& executor);

}  // namespace twofold
