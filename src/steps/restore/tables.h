#pragma once

#include <vector>

#include "base/aligned.h"
#include "steps/fit/model.h"

namespace twofold {

/// A model laid out for computing posteriors, with its weights multiplied in. Classes are padded
/// with empty ones to a multiple of `kLaneStep`.
struct Tables {
  static constexpr size_t kLaneStep = 16;

  explicit Tables(const Model& model);

  /// What one question's report multiplies a class by: `outside` plus `1 − outside` times the
  /// class's probability of the reported set.
  struct Likelihood {
    std::vector<size_t> columns;
    /// For several columns only: the value of each in each code, at code · columns + place.
    std::vector<Code> digits;
    size_t width = 1;
    float outside = 0;
    /// outside / (1 − outside).
    float odds = 0;
    double inverse_odds = 0;
    /// A lower bound on the factor, which says when a product needs rescaling.
    float least = 0;
  };

  const Plan& plan;
  size_t classes;
  size_t lanes;
  Aligned<float> class_shares;
  /// The logarithm of the total mass, which the weights changed from 1.
  double log_mass = 0;
  /// For each column, the probability of value v in class z, at v · lanes + z.
  std::vector<Aligned<float>> by_class;
  std::vector<Likelihood> questions;
  /// A lower bound on the product of the factors of one person's reports.
  double least_product = 1;
  /// The kept columns that tell classes apart, and the least probability in each.
  std::vector<std::pair<size_t, float>> kept;
};

}  // namespace twofold
