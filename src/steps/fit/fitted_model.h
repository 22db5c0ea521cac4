#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "base/executor.h"
#include "steps/tally/tally.h"

namespace twofold {

/// The most classes that a stored model may have.
inline constexpr size_t kMaxClasses = 512;

/// What was learnt of one column. All empty for a column without codes.
struct ColumnModel {
  /// The estimated shares, and the standard errors of their unbiased estimates.
  std::vector<double> shares;
  std::vector<double> standard_errors;
  /// The probability of value v in class z, at v · classes + z.
  std::vector<double> by_class;
};

/// The joint shares of one to three columns as the noise left them, without any model's help.
struct MeasuredTable {
  /// Ascending. In the table the last one varies fastest.
  std::vector<size_t> columns;
  /// Of each column. The cells are those of the runs.
  std::vector<Runs> runs;
  /// Unbiased, so some may be negative.
  std::vector<double> shares;
  std::vector<double> variances;
};

/// A multinomial logistic regression, which corrects the mixture's chances for one column.
struct Regression {
  struct Term {
    /// Up to two columns that are kept, or drawn earlier.
    std::vector<size_t> given;
    /// What is added to the logarithm of each value's chance, for each joint value of those.
    std::vector<float> effects;
  };
  size_t column = 0;
  std::vector<Term> terms;
  /// The mixture's chances are first raised to this power, which is above 0 and at most 1.
  float power = 1;
};

/// The fitted parameters, as a model file stores them: a mixture of classes, within each of which
/// the columns are independent, and the regressions that make its rows match the measurements. The
/// per-column methods have one class. Rows are drawn through a Model that is built from these.
struct FittedModel {
  std::shared_ptr<const Plan> plan;
  /// How many people it was fitted to.
  uint64_t rows = 0;
  std::vector<double> class_shares = {1};
  /// Indexed like the schema's columns.
  std::vector<ColumnModel> columns;
  /// One for each protected column, in the order in which they are drawn. Of a record, only the
  /// unit's own columns have one.
  std::vector<Regression> regressions;
  /// What it was fitted to, and what a release is graded against.
  std::vector<MeasuredTable> measured;
  /// How a curator measured.
  Strategy strategy;

  [[nodiscard]] size_t classes() const { return class_shares.size(); }
};

/// Those that leave the mixture's chances as they are.
[[nodiscard]] std::vector<Regression> EmptyRegressions(const Schema& schema);

/// Post-processing: its cost does not depend on the number of rows tallied, and its result does
/// not depend on the number of threads. The regressions have no terms yet.
[[nodiscard]] FittedModel Fit(const Tally& tally, const Executor& executor = {});

}  // namespace twofold
