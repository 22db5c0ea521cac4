#pragma once

#include <vector>

#include "output/tables/writer.h"
#include "twofold/monitor.h"

namespace twofold {

/// What a column of a released frame has beside its cells.
struct FrameColumn {
  /// Its name and label. If its cells are codes, also their dialect, type, labels and missing
  /// ranges.
  ColumnInfo declared;
  /// Whether its cells are the input's. A key of linked tables is new, and so is not.
  bool kept = false;
};

/// Gives `sink` the columns that came as a package's codes as such codes again, in text, and
/// describes every column in `codebook`. A protected column whose values have no such codes passes
/// unchanged, as all others do.
[[nodiscard]] TableSink WithCodes(TableSink sink, std::vector<FrameColumn>& codebook,
                                  Monitor& monitor);

}  // namespace twofold
