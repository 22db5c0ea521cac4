#pragma once

#include <optional>
#include <string_view>

#include "base/json_fwd.h"
#include "inspect/evaluate/coded_table.h"
#include "inspect/evaluate/figures.h"
#include "inspect/evaluate/number_errors.h"

namespace twofold {

/// Welford's method, with West's weights.
class RunningMoments {
 public:
  void Add(double value, double weight);
  [[nodiscard]] std::optional<SpreadOfNumbers> Result() const;

 private:
  double count_ = 0;
  double mean_ = 0;
  double squares_ = 0;
};

/// For integers and decimals, of the numbers themselves.
struct NumberMoments {
  RunningMoments plain;
  RunningMoments weighted;
  NumberSample sample;

  /// `weight` is that of the number's row, or 0 in a table without weights.
  void Add(double value, double weight);
};

/// What one table has in a column: its shares and moments, and with weights its totals.
[[nodiscard]] Json Distribution(const CodedTable& table, size_t column,
                                const NumberMoments& numbers);

/// The start of the figures that are weighted by `column`: what the weights of both tables add up
/// to, and the places for the distances.
[[nodiscard]] Json StartWeighted(std::string_view column, const CodedTable& original,
                                 const CodedTable& released);

}  // namespace twofold
