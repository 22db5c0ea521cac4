#pragma once

#include <optional>
#include <vector>

#include "privacy/random/random.h"
#include "steps/restore/numbers.h"

namespace twofold {

/// Whether a row's codes break none of the rules that list values.
[[nodiscard]] bool AllowsCodes(const Schema& schema, const NumberedRows& rows, size_t row);

/// The rules that compare two columns, applied to the numbers of released rows. Their implied rules
/// have ruled out most bins in which they cannot be met. Safe to share between threads. The
/// arguments must outlive it.
class ComparisonRules {
 public:
  ComparisonRules(const Schema& schema, const ColumnDraws& draws);

  /// Draws the numbers of a row that breaks a rule again. If that does not help, it moves them as
  /// little as it can, and as a last resort out of their bins. Returns whether the row meets the
  /// rules within so many `steps`.
  [[nodiscard]] bool Obey(NumberedRows& rows, size_t row, int steps, RandomStream& random) const;

 private:
  [[nodiscard]] std::optional<double> ValueOf(const NumberedRows& rows, size_t c, size_t row) const;
  [[nodiscard]] bool Holds(const ColumnBound& bound, const NumberedRows& rows, size_t row) const;
  [[nodiscard]] const ComparingRule* Broken(const NumberedRows& rows, size_t row) const;
  void Redraw(NumberedRows& rows, size_t row, RandomStream& random) const;
  /// Changes one side so that `bound` holds no more, if the other rules allow it.
  void Move(const ColumnBound& bound, bool leave_bin, NumberedRows& rows, size_t row,
            RandomStream& random) const;

  const Schema& schema_;
  const ColumnDraws& draws_;
  /// The columns whose drawn numbers can bear on a comparison.
  std::vector<size_t> drawn_;
  /// For each category that is compared, the number of each code.
  std::vector<std::vector<std::optional<double>>> values_;
};

}  // namespace twofold
