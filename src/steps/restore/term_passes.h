#pragma once

#include <vector>

#include "steps/fit/fitted_model.h"
#include "steps/fit/minimize.h"
#include "steps/restore/fit_rows.h"
#include "steps/restore/ridge.h"

namespace twofold {

/// A term of a regression while it is fitted.
struct FitTerm {
  TermContext given;
  /// For each joint value of the context and each value of the column, its cell in `table`.
  std::vector<uint32_t> cells;
  TermTable table;
  /// Whether it takes part. Once it does, it stays.
  bool active = false;

  /// Turns a table so that `column` varies fastest, and counts it in `people`.
  [[nodiscard]] static FitTerm Of(const MeasuredTable& measured, size_t column, double people);
  [[nodiscard]] Regression::Term Fitted() const;
};

/// Some of a regression's terms, laid out for passes over the people. The first is the column's
/// own.
///
/// With effects θ, the loss is  Σ_people log Σ_v prior(v)·exp(Σ θ) − Σ_cells (θ·target −
/// ridge·θ²/2).
class TermPasses {
 public:
  /// The prior is raised to `power`. The arguments must outlive this, and `people` serve the last
  /// TermPasses that was made for them.
  TermPasses(const Schema& schema, size_t column, std::vector<FitTerm*> terms,
             const FitParts& people, const Executor& executor, float power = 1);

  /// Sets what each cell expects at its effect, and if asked its variance. Returns the part of the
  /// loss that is a sum over the people.
  double Expect(bool with_variances);

  /// Moves the effects to where the loss is least.
  void Fit(Stopping stopping);

 private:
  struct Sums {
    Aligned<float> expected;
    Aligned<float> variances;
    double logarithm = 0;
  };

  std::vector<FitTerm*> terms_;
  const FitParts& people_;
  const Executor& executor_;
  float power_;
  Grids grids_;
  std::vector<TermTable::Cell*> cells_;
  /// Each place among the effects, with the cell that it belongs to.
  std::vector<std::pair<size_t, TermTable::Cell*>> links_;
  Aligned<float> effects_;
  std::vector<Sums> sums_;
};

}  // namespace twofold
