#pragma once

#include "schema/schema.h"
#include "schema/schema_node.h"

namespace twofold {

/// Whether a schema is one of linked tables.
[[nodiscard]] bool DescribesTables(const SchemaNode& root);

// The parts that one-table and linked schemas share.

/// Reads the top-level keys that hold for every table.
void ReadSettings(const SchemaNode& root, Schema& schema);

/// Reads `columns`, `forbid` and `totals`. Only in `linked` tables may a column have `references`.
void ReadColumns(const SchemaNode& table, bool linked, Schema& schema);

}  // namespace twofold
