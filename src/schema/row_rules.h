#pragma once

#include "schema/schema.h"
#include "schema/schema_node.h"

namespace twofold {

/// Whether a [[forbid]] rule has `of`, and so names a cell of another row.
[[nodiscard]] bool NamesOtherRow(const SchemaNode& rule);

/// Reads those of a table's rules. `parent` has the columns of `of = "parent"`, and in one file is
/// `schema` itself. It is null for the unit of linked tables, which takes no such rule.
void ReadRowRules(const SchemaNode& table, Schema& schema, Schema* parent);

/// What messages call a column of another row.
[[nodiscard]] std::string NameInRow(const std::string& column, Of of);

}  // namespace twofold
