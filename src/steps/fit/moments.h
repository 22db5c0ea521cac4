#pragma once

#include <array>
#include <vector>

#include "steps/fit/shares.h"
#include "steps/tally/tally.h"

namespace twofold {

/// Noisy measurements of a table, for a mixture to match. Each weight is one over a variance.
struct Moments {
  /// A column that takes part. Its values are numbered from `offset` among all values.
  struct Variable {
    size_t column = 0;
    size_t offset = 0;
    size_t size = 0;
    /// How many of its first values are bins in order.
    size_t ordered = 0;
  };
  /// A cross-table, with the last column varying fastest.
  struct Table {
    /// Two or three.
    std::vector<Variable> variables;
    /// Whether the targets are joint shares. Otherwise they are the covariances of two columns.
    bool joint = false;
    std::vector<double> targets;
    std::vector<double> weights;
  };

  std::vector<Variable> variables;
  std::vector<double> shares;
  std::vector<double> share_weights;
  std::vector<Table> tables;
};

/// The moments of all people and of each fold, over the same variables and tables.
struct FoldedMoments {
  Moments all;
  std::array<Moments, 2> folds;
};

/// Keeps the pairs that can tell the most, up to a bound on the number of cells. That choice
/// depends on the noise and on `shares` alone. A column in no pair is left out.
[[nodiscard]] FoldedMoments MeasureMoments(const Tally& tally,
                                           const std::vector<PosteriorShares>& shares);

}  // namespace twofold
