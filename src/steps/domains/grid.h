#pragma once

#include <cstdint>
#include <vector>

#include "schema/schema.h"

// Round values on the scale of a column. All figures are in the column's units.

namespace twofold {

/// Evenly spaced round values: the multiples of a step, or the first days of some months.
struct RoundGrid {
  int64_t step = 1;
  int months = 0;

  [[nodiscard]] int64_t Floor(int64_t value) const;
  /// The first round value above `value`.
  [[nodiscard]] int64_t Above(int64_t value) const { return Floor(Floor(value) + step + step / 2); }
};

/// From coarse to fine. A timestamp has those of a date, in days.
[[nodiscard]] const std::vector<RoundGrid>& GridsOf(ColumnType type);

/// The roundest value from `low` to `high`, and of those the greatest.
[[nodiscard]] int64_t RoundestEdge(int64_t low, int64_t high, ColumnType type);

/// Edges that divide all that a column can hold by its order of size.
[[nodiscard]] std::vector<int64_t> FirstEdges(ColumnType type);

/// What people choose to stand for something else, such as 0, 999, -9 or 9999-12-31. They ascend.
[[nodiscard]] std::vector<int64_t> UsualCodes(ColumnType type, int digits);

[[nodiscard]] int64_t PowerOfTen(int exponent);

/// Today's date by the clock, in days, and the year of a day.
[[nodiscard]] int64_t Today();
[[nodiscard]] int YearOf(int64_t day);

}  // namespace twofold
