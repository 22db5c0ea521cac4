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
  struct Pair {
    Variable first;
    Variable second;
    /// Joint shares, of columns asked as a pair; otherwise covariances.
    bool joint = false;
    std::vector<double> targets;
    std::vector<double> weights;
  };

  std::vector<Variable> variables;
  std::vector<double> shares;
  std::vector<double> share_weights;
  std::vector<Pair> pairs;

  [[nodiscard]] size_t cells() const;
};

/// The moments of all people and of each fold, over the same variables and pairs.
struct FoldedMoments {
  Moments all;
  std::array<Moments, 2> folds;
};

/// Keeps the pairs that can tell the most, up to a bound on the number of cells. That choice
/// depends on the noise and on `shares` alone. A column in no pair is left out.
[[nodiscard]] FoldedMoments MeasureMoments(const Tally& tally,
                                           const std::vector<PosteriorShares>& shares);

}  // namespace twofold
