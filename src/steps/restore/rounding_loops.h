#pragma once

#include <cstdint>
#include <span>

#include "base/aligned.h"
#include "base/codes.h"
#include "steps/restore/tables.h"

// The inner loops of Rounding. A row of chances has a number for each value of one column, and is
// padded with zeros to a multiple of kValueStep.

namespace twofold {

inline constexpr size_t kValueStep = 8;

/// A table with a row of numbers for each pair of codes of two columns. A stride of zero leaves a
/// column out.
struct Grid {
  const Code* first = nullptr;
  size_t first_stride = 0;
  const Code* second = nullptr;
  size_t second_stride = 0;
  Aligned<float> cells;

  [[nodiscard]] size_t PlaceOf(size_t person) const {
    return first[person] * first_stride + second[person] * second_stride;
  }
  [[nodiscard]] float* RowOf(size_t person) { return &cells[PlaceOf(person)]; }
};

/// Writes the chances of a column's values, given a distribution over the `classes`.
void PredictValues(const Tables& tables, size_t column, const float* classes, float* chances);

/// Updates a distribution over the `classes` with one value of a column.
void ObserveValue(const Tables& tables, size_t column, Code value, float* classes);

/// Raises each of `chances` to a power.
void RaiseChances(std::span<float> chances, float power);

/// Multiplies each person's chances by their row of `factors`, scales them to a sum of 1, and adds
/// them to their row of `sums`.
void RakeChances(std::span<float> chances, size_t padded, const Grid& factors, Grid& sums);

/// Adds one person's chances to their row of each of `debts`. Then multiplies the chances by the
/// exponential of `gain` times the sum of those rows.
void LeanChances(std::span<float> chances, size_t person, float gain, std::span<Grid> debts);

}  // namespace twofold
