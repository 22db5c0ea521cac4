#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "inspect/draft/profile.h"
#include "schema/schema.h"

namespace twofold {

/// What listing the values of a column came to.
struct Listing {
  /// Spellings that count as another, and values that differ from another in letter case alone.
  size_t merged = 0;
  size_t alike = 0;
  /// Values that count as `other`, and their rows.
  size_t hidden = 0;
  uint64_t hidden_rows = 0;
  /// Listed values that fewer than five rows have.
  size_t rare = 0;
};

/// Sets the `values` of `column`, with `merge` and `other`, from the table's column at `position`,
/// whose profile has its values. With `hide`, typed answers and addresses are not listed.
Listing ListValues(const TableProfile& table, size_t position, const MissingSpellings& missing,
                   bool hide, Column& column);

/// Puts the `values` of `column` in `order`. Those that it lacks come last.
void OrderValues(const std::vector<std::string>& order, Column& column);

/// Sorts as people would: numbers by size, also inside text, and regardless of letter case.
void SortValues(std::vector<std::string>& values);

}  // namespace twofold
