#pragma once

#include <vector>

#include "base/aligned.h"
#include "steps/fit/fitted_model.h"
#include "steps/restore/model.h"

namespace twofold {

/// Lists of classes are padded with zeros to whole blocks of this many.
inline constexpr size_t kClassBlock = 32;

/// The fitted mixture and the likelihoods of its plan, laid out for computing posteriors.
struct Mixture final : Model {
  /// The plan of `model` must outlive this.
  explicit Mixture(const FittedModel& model);

  [[nodiscard]] std::unique_ptr<Predictor> PredictorOf(const Reports& reports, size_t first,
                                                       size_t rows) const override;

  struct ColumnChances {
    size_t values = 0;
    /// The probability of value v in class z, at v · lanes + z.
    Aligned<float> by_value;
    /// The same, with a padded list for each pair of classes, in which the two take turns.
    Aligned<float> by_pair;
    /// Whether the classes differ in this column.
    bool tells = false;
  };

  /// What one question's report multiplies a class by: `odds` plus the class's probability of the
  /// reported set.
  struct Likelihood {
    std::vector<size_t> columns;
    /// The value of each column in each code, at code · columns + place.
    std::vector<Code> digits;
    size_t width = 1;
    /// The likelihood of a value outside the set, over what one inside has more.
    float odds = 0;
  };

  const Plan& plan;
  size_t classes;
  size_t lanes;
  Aligned<float> class_shares;
  /// Indexed like the schema's columns.
  std::vector<ColumnChances> columns;
  std::vector<Likelihood> questions;
};

}  // namespace twofold
