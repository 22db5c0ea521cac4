#pragma once

#include "base/json_fwd.h"
#include "schema/schema.h"
#include "schema/schema_node.h"

// The keys that say how several rows belong together. docs/linked.md describes them.

namespace twofold {

/// The most rows of one table that a unit may have in a release.
inline constexpr size_t kMostRowsPerUnit = 1'000'000;

/// Reads `order_by`, `first` and `size` from [unit] or a table's `parent`, after the columns.
void ReadSequence(const SchemaNode& node, Schema& schema);
void AddSequence(const Schema& schema, Json& json);

/// Reads [unit], after the columns.
void ReadUnit(const SchemaNode& node, Schema& schema);
[[nodiscard]] Json UnitToJson(const Schema& schema);

/// Lets what the flags say of the unit override the schema, and lists the columns of its id if the
/// schema lacks them. Refuses flags that lack a part or are out of range.
void ApplyUnit(const Unit& flags, Schema& schema);

/// Lists the column that holds a number of rows if `schema` lacks it, and returns its place. It is
/// computed, so it is never read.
size_t AddSizeColumn(const std::string& name, Schema& schema);

}  // namespace twofold
