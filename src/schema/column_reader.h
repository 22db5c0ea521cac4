#pragma once

#include <string>
#include <vector>

#include "schema/schema.h"
#include "schema/schema_node.h"

namespace twofold {

/// Reads what a column says of itself. Keys that name other columns are left for later, and `since`
/// is only marked. Only in `linked` tables may a column have `references`.
[[nodiscard]] Column ReadColumn(const SchemaNode& item, bool linked, const Schema& schema);

/// A point on the scale of a column's bins, in units.
[[nodiscard]] int64_t ReadEdge(const SchemaNode& node, const Column& column);
[[nodiscard]] std::vector<int64_t> ReadEdges(const SchemaNode& node, const Column& column);

/// The items of `bands`, of which there must be one for each of `bins`.
[[nodiscard]] std::vector<SchemaNode> BandsOf(const SchemaNode& node, size_t bins);

[[nodiscard]] DateOrder ReadDateOrder(const SchemaNode& node);
[[nodiscard]] std::vector<std::string> ReadMissing(const SchemaNode& node);

}  // namespace twofold
