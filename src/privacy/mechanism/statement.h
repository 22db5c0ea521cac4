#pragma once

#include <optional>
#include <vector>

#include "privacy/mechanism/strategy.h"

namespace twofold {

/// The accountant's statement of what a plan spends on one person, which a receipt prints. Each
/// figure is computed from the integers of the noise, and rounded up.
struct Statement {
  double epsilon = 0;
  /// For a change in one column alone. Indexed like the schema's columns.
  std::vector<double> column_epsilons;

  struct Curator {
    double delta = 0;
    /// Of the tables and of any discovery.
    double rho = 0;
    std::optional<DiscoveryCost> discovery;
    /// The part of ε that reports spend, if there are any.
    std::optional<double> local_epsilon;
  };
  std::optional<Curator> curator;
};

/// A curator measured by `strategy`.
[[nodiscard]] Statement StatementOf(const Plan& plan, const Strategy& strategy);

/// The ε per person to enter in a plan that was `allowed` so much. It is never below PersonLoss.
[[nodiscard]] double StatedEpsilon(const Plan& plan, double allowed);

}  // namespace twofold
