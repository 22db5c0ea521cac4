#pragma once

#include "schema/linked/linked_schema.h"

namespace twofold {

/// One table with a [unit], as the table of units and its child. Both have all the file's columns,
/// and each drops those of the other. A rule that names any of the child's is the child's. `schema`
/// has its roles.
[[nodiscard]] LinkedSchema SplitByUnit(Schema schema);

/// The one table that SplitByUnit divided.
[[nodiscard]] Schema Rejoined(const LinkedSchema& schema);

}  // namespace twofold
