#pragma once

#include <span>

#include "schema/schema.h"
#include "schema/schema_node.h"

namespace twofold {

/// Reads what ties a table's columns together: their `since`, `from` and `applies_if`, and the
/// table's `forbid` and `totals`. `columns` are the nodes that the schema's columns came from.
void ReadStructure(const SchemaNode& table, std::span<const SchemaNode> columns, Schema& schema);

/// Reads `totals`, once the columns are complete.
void ReadTotals(const SchemaNode& node, Schema& schema);

}  // namespace twofold
