#pragma once

#include <optional>

#include "steps/sequence/row_draw.h"

namespace twofold {

/// How one field of a child table is drawn.
struct FieldDraw {
  /// Draws the first rows, if the later ones depend on them.
  std::optional<DrawStep> first;
  DrawStep all;
};

/// Fits the chains of the next field of `rows`, which are those of so many `units`, and draws it.
///
/// The mixture and the measured pairs give the tables that the field should have with each column
/// that is known, as they do for a column of one table. The chains must keep those tables, and meet
/// the measured steps as closely as their noise deserves. All are sufficient statistics, so the fit
/// is convex.
[[nodiscard]] FieldDraw FitField(const TableLayout& layout, size_t field, const FittedModel& model,
                                 double units, RowDraw& rows, RandomStream& random,
                                 const Executor& executor);

}  // namespace twofold
