#pragma once

#include <optional>
#include <string>

#include "schema/schema.h"
#include "schema/schema_node.h"

namespace twofold {

// The parts that one-table and linked schemas share.

/// Reads the top-level keys that hold for every table.
void ReadSettings(const SchemaNode& root, Schema& schema);

/// Reads `columns` and `forbid`. Only in `linked` tables may a column have `references`.
void ReadColumns(const SchemaNode& table, bool linked, Schema& schema);

/// Why the columns' roles do not suit `rule`, if they do not.
[[nodiscard]] std::optional<std::string> RuleProblem(const ForbidRule& rule, const Schema& schema);

}  // namespace twofold
