#pragma once

#include <vector>

#include "schema/schema.h"
#include "steps/tally/estimate.h"

namespace twofold {

/// The nearest distribution to the estimates: what the paper's methods use. Some shares are zero.
/// It is the Euclidean projection on the simplex, by sorting (Duchi and others, 2008).
[[nodiscard]] std::vector<double> ProjectOnSimplex(const Shares& estimates);

struct PosteriorShares {
  /// Positive, and summing to one.
  std::vector<double> means;
  std::vector<double> variances;
};

/// The posterior of a column's shares given the unbiased estimates from `rows` people. The prior
/// is a mixture of Dirichlet distributions, from very sparse to nearly even, and for bins also
/// centred on their neighbours; the estimates decide among them.
[[nodiscard]] PosteriorShares ShrinkShares(const Shares& estimates, const Column& column,
                                           double rows);

}  // namespace twofold
