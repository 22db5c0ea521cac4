#pragma once

#include <vector>

#include "steps/fit/fitted_model.h"
#include "steps/restore/grids.h"

namespace twofold {

/// How strongly a draw leans toward the mean of its debts. Leaning adds about half of that to the
/// variance of a chance's logarithm, which blurs each relation that is not balanced. So it is weak
/// unless every pair is.
inline constexpr float kStrongLean = 8;
inline constexpr float kWeakLean = 0.4F;

/// The tables of one column whose sampling noise is taken out, and how strongly.
struct Balance {
  Grids tables;
  float lean = 0;
};

/// For each regression, up to `most` tables of its column to balance: its own, those that were
/// measured with it, and then its other pairs and triples.
[[nodiscard]] std::vector<Balance> TablesToBalance(const FittedModel& model, size_t most);

}  // namespace twofold
