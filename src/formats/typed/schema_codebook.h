#pragma once

#include "formats/table_info.h"
#include "schema/schema.h"

namespace twofold {

/// The codebook that a schema gives `column`, in the form in which a file would declare it: a
/// dialect, a type, value labels and missing codes. A cell that is its own code, without a label
/// and not missing, has no entry.
///
/// Without `codes`, numbers are their own codes, and a list with any text is numbered from 1. If
/// the column is `timed`, its values are dates or times, which are stored as such.
[[nodiscard]] ColumnInfo CodebookOf(const Column& column, bool timed = false);

}  // namespace twofold
