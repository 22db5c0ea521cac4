#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "steps/domains/counts.h"

namespace twofold {

/// The bins of a column, in the units of its Scale.
struct Bins {
  std::vector<int64_t> edges;
  /// The people in each bin.
  std::vector<Count> counts;
  /// Numbers that stand for something else, such as 999, as a schema spells them.
  std::vector<CommonValue> codes;
  Count missing;
  /// The people whose cell is neither missing nor on the scale.
  Count unreadable;
};

/// Round bins of about equal shares, and narrower ones in a long tail. A round value that a large
/// share of people has gets a bin to itself. `common` is the column's common values. It spends
/// `share` at most, and gives nothing if no range clearly holds anybody.
[[nodiscard]] std::optional<Bins> FindBins(ColumnCounts& counts, size_t column, const Scale& scale,
                                           std::span<const CommonValue> common, double share);

/// Joins each bin that holds only special or missing numbers to a neighbour, as a schema must.
void RemoveReservedBins(const std::vector<std::string>& missing, Column& column);

}  // namespace twofold
