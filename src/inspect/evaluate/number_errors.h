#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/json_fwd.h"

namespace twofold {

/// The numbers of one column: their exact mean, and for quantiles all of them or, of very many,
/// every so manyth.
class NumberSample {
 public:
  void Add(double value);

  [[nodiscard]] double mean() const { return static_cast<double>(sum_ / count_); }
  [[nodiscard]] const std::vector<double>& values() const { return values_; }

 private:
  long double sum_ = 0;
  uint64_t count_ = 0;
  uint64_t stride_ = 1;
  std::vector<double> values_;
};

inline constexpr std::array kQuantiles = {0.1, 0.25, 0.5, 0.75, 0.9, 0.99};

/// Bins can match while the numbers in them do not. This adds to a column's `entry` both tables'
/// mean and quantiles, and `mean_error` and `quantile_error` with their resampled yardstick. Those
/// are the gap between the means, and the mean gap between all quantiles, in units of the
/// original's mean distance from its median. It adds nothing if either table has no number.
void CompareNumbers(const NumberSample& original, const NumberSample& released, Json& entry);

}  // namespace twofold
