#pragma once

#include <optional>
#include <vector>

#include "schema/linked/linked_schema.h"

namespace twofold {

/// A table of how one column goes from row to row of a parent. It is counted as one further column
/// of the record, whose values are its cells.
struct Step {
  /// What a row's value is set against: its place, the first row's value or the previous row's.
  enum class Kind { kPlace, kFirst, kPrevious };
  /// A cell for each two values, for each difference between two bins, or for the same value and
  /// for another.
  enum class Cells { kWhole, kGaps, kSame };

  Kind kind = Kind::kPrevious;
  Cells coding = Cells::kWhole;
  /// The column's codes, and how many of the first of them are in order.
  size_t codes = 0;
  size_t ordered = 0;
  /// For kPlace, the places that are told apart.
  size_t places = 0;
  /// The table is counted apart for each of so many values of the column that `first` names.
  size_t roles = 1;
  /// Whether a chain holds a chance for every two values. If not, it only knows whether they
  /// differ.
  bool dense = true;
  /// Its claim on the budget, where a pair of columns has the cube root of its cells.
  double worth = 0;
  /// Its column in the record, if it is measured.
  std::optional<size_t> place;

  /// A kPrevious table begins with the values of first rows, if it is dense.
  [[nodiscard]] size_t first_cells() const { return kind == Kind::kPrevious && dense ? codes : 0; }
  [[nodiscard]] size_t cells_of_role() const;
  /// The cell after all others, for a row that the table does not count, or no row at all.
  [[nodiscard]] size_t none() const { return first_cells() + roles * cells_of_role(); }

  /// For a parent's first row.
  [[nodiscard]] size_t CellOfFirst(size_t value) const;
  /// For a later row. `other` is the value of the first or the previous row, or this row's place.
  [[nodiscard]] size_t CellOf(size_t role, size_t other, size_t value) const;
};

/// The steps of a `column` of a child table, which is its column `c` or else counts rows below it.
/// The last one is always kPrevious, unless a parent has one row at most.
[[nodiscard]] std::vector<Step> StepsOf(const PrivateTable& table, const Column& column,
                                        std::optional<size_t> c, Trust trust);

}  // namespace twofold
