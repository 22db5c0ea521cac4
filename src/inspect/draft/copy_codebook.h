#pragma once

#include "formats/table_info.h"
#include "schema/schema.h"

namespace twofold {

/// Gives a drafted column the codes, labels, missing codes and measure that a file of Stata, SPSS
/// or SAS has `declared` for it. Call it once the column's `values` or `special` are final. Only
/// the labels of those and of missing codes are copied.
void CopyCodebook(const ColumnInfo& declared, Column& column);

}  // namespace twofold
