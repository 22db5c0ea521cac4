#pragma once

#include <optional>
#include <string>
#include <vector>

#include "inspect/draft/profile.h"
#include "schema/schema.h"

namespace twofold {

/// A way to read a column as numbers, dates, months or times.
struct Scale {
  /// Its `type`, `digits` and `date_order`.
  Column column;
  const Shape::Range* range = nullptr;
};

/// How the table's column at `position` reads, if all its cells do but
/// for a few codes. Dates that read in several ways are an input error.
[[nodiscard]] std::optional<Scale> FindScale(const TableProfile& table, size_t position);

/// The same as numbers only.
[[nodiscard]] std::optional<Scale> NumberScale(const ColumnProfile& profile);

/// The column's sample and its extremes, in units and ascending. Two-digit years get their century.
[[nodiscard]] std::vector<int64_t> SortedUnits(const ColumnProfile& profile, const Scale& scale,
                                               const Notation& notation, std::string_view name);

/// Gives `column` its type, bins and special codes, and returns a remark on them. `missing` is the
/// schema's, and `units` is from SortedUnits.
std::string SetBins(const ColumnProfile& profile, const Scale& scale, std::vector<int64_t> units,
                    const std::vector<std::string>& missing, const Notation& notation,
                    Column& column);

}  // namespace twofold
