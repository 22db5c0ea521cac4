#pragma once

#include <vector>

#include "formats/table_writer.h"
#include "twofold/monitor.h"

namespace twofold {

/// What a column of a released frame has beside its cells.
struct FrameColumn {
  /// Its name and label. If its cells are codes, also their dialect, type, labels and missing
  /// ranges.
  ColumnInfo declared;
  /// Whether its cells are the input's. A key of linked tables is new, and so is not.
  bool kept = false;
  /// The schema's values of a kept column, which give its categories their order. The order in the
  /// input may follow a protected column.
  std::vector<std::string> levels;
};

/// Gives `sink` the columns that came as a package's codes as such codes again, in text, and
/// describes every column in `codebook`. A protected column gets the schema's codes. If it has
/// none, it passes unchanged, as all others do.
[[nodiscard]] TableSink WithCodes(TableSink sink, std::vector<FrameColumn>& codebook,
                                  Monitor& monitor);

}  // namespace twofold
