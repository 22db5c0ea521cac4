#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/aligned.h"
#include "privacy/random/random.h"
#include "schema/masks.h"
#include "steps/fit/fitted_model.h"
#include "steps/restore/grids.h"

namespace twofold {

/// A Regression, laid out for WeighValues.
struct RegressionGrids {
  /// `joined_lists` is as for Grids.
  RegressionGrids(const Schema& schema, const Regression& regression, size_t joined_lists = 0);

  float power;
  Grids terms;
  Aligned<float> effects;
};

/// A model that corrects the chances of another, its prior. A value that a rule forbids gets chance
/// zero, and the others are weighed by the column's regression.
class Regressions final : public Model {
 public:
  /// Columns must be predicted in the order of `regressions`. `schema` must outlive this.
  Regressions(std::unique_ptr<const Model> prior, const Schema& schema,
              std::span<const Regression> regressions);

  /// Removes the regression of a column, so that it can be fitted. Until it is set, Predict gives
  /// the prior's chances under the rules, and may then be called a second time.
  void Unset(size_t column) { by_column_[column].reset(); }
  void Set(const Regression& regression);

  [[nodiscard]] std::unique_ptr<Predictor> PredictorOf(const Reports& reports, size_t first,
                                                       size_t rows) const override;

  /// Draws everybody's protected codes, each person's without regard to the others'.
  [[nodiscard]] CodeBatch DrawIndependentRows(const Reports& reports, RandomStream& random) const;

 private:
  class Tile;

  std::unique_ptr<const Model> prior_;
  const Schema& schema_;
  std::vector<size_t> order_;
  Masks masks_;
  std::vector<std::optional<RegressionGrids>> by_column_;
};

}  // namespace twofold
