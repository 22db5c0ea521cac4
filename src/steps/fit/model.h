#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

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

/// A mixture of classes, within each of which the columns are independent, and the regressions that
/// make rows from it meet the measurements. The per-column methods have one class.
struct Model {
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

/// How long work may use the machine.
struct Effort {
  size_t threads = 1;
  /// Called now and then on the calling thread; may throw to stop the work.
  std::function<void()> poll;
};

/// Post-processing: its cost does not depend on the number of rows tallied, and its result does
/// not depend on the number of threads. The regressions have no terms yet.
[[nodiscard]] Model Fit(const Tally& tally, const Effort& effort = {});

}  // namespace twofold
