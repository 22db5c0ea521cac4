#pragma once

#include "input/column_match.h"
#include "schema/schema.h"

namespace twofold {

/// A file without a header would publish its first person as the names of columns. This refuses
/// such names among the columns from `listed` on, whose values and bins have been found.
void RefuseNamesLikeCells(const Schema& schema, size_t listed, const TableInfo& info);

}  // namespace twofold
