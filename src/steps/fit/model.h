#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "steps/tally/tally.h"

namespace twofold {

/// What was learnt of one column. All empty for a column without codes.
struct ColumnModel {
  /// The estimated shares, and the standard errors of their unbiased estimates.
  std::vector<double> shares;
  std::vector<double> standard_errors;
  /// The probability of value v in class z, at v · classes + z.
  std::vector<double> by_class;
  /// Multiplied in when restoring, so that the released shares come out as `shares`.
  std::vector<double> weights;
};

/// A mixture of classes, within each of which the columns are independent. The per-column methods
/// have one class.
struct Model {
  std::shared_ptr<const Plan> plan;
  /// How many people it was fitted to.
  uint64_t rows = 0;
  std::vector<double> class_shares = {1};
  /// Indexed like the schema's columns.
  std::vector<ColumnModel> columns;

  [[nodiscard]] size_t classes() const { return class_shares.size(); }
};

/// How long work may use the machine.
struct Effort {
  size_t threads = 1;
  /// Called now and then on the calling thread; may throw to stop the work.
  std::function<void()> poll;
};

/// Post-processing: its cost does not depend on the number of rows tallied, and its result does
/// not depend on the number of threads. The weights are all 1 until the model is calibrated.
[[nodiscard]] Model Fit(const Tally& tally, const Effort& effort = {});

}  // namespace twofold
