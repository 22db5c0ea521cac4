#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/codes.h"
#include "schema/schema.h"
#include "schema/since.h"
#include "steps/restore/bins.h"

namespace twofold {

/// Stands in for the number of a cell that is missing or special.
inline constexpr int64_t kNoNumber = INT64_MIN;

/// Released rows before they are spelled. Both parts are indexed like the schema's columns.
struct NumberedRows {
  CodeBatch& codes;
  /// On the scale of the bins, so a difference for a column with `since`. Empty where not needed.
  std::vector<std::vector<int64_t>> units;

  /// The number that a cell is published as.
  [[nodiscard]] int64_t Published(const Schema& schema, size_t c, size_t row) const {
    const Column& column = schema.columns[c];
    const int64_t own = units[c][row];
    if (!column.since || own == kNoNumber) return own;
    const int64_t start = Published(schema, *column.since, row);
    return start == kNoNumber ? kNoNumber : AddDifference(start, own, column);
  }
};

/// For each column of a schema that is protected and has bins.
using ColumnDraws = std::vector<std::optional<BinDraws>>;

}  // namespace twofold
