#pragma once

#include "formats/table_info.h"
#include "schema/schema.h"

namespace twofold {

/// Refuses a column that `table` stores at `position` as numbers, Booleans or dates, if two of its
/// declared values read as the same one, as "1" and "01" do. No cell could tell which it was.
void RefuseLostSpellings(const Schema& schema, const Column& column, const TableInfo& table,
                         size_t position);

/// Whether a cell at `position` could match a value of `column` by its TypedReading alone, and
/// would otherwise count as `other` or as a number. It follows from the declarations.
[[nodiscard]] bool MayMatchByType(const Schema& schema, const Column& column,
                                  const TableInfo& table, size_t position);

}  // namespace twofold
