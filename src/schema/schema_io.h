#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "base/json_fwd.h"
#include "schema/schema.h"
#include "twofold/message.h"
#include "twofold/monitor.h"

namespace twofold {

/// Reads and checks a one-table schema. `source` names it in messages.
[[nodiscard]] Schema ParseSchema(std::string_view toml, const std::string& source);
[[nodiscard]] Schema LoadSchema(const std::filesystem::path& path);

/// What a client is told: the keys that turn answers into codes, and every rule as lists of values.
/// It has the keys of the TOML form in a canonical order, and is of format 1 where that will do.
[[nodiscard]] Json SchemaToJson(const Schema& schema);
/// The same with all that publishing needs too. SchemaFromJson reads either.
[[nodiscard]] Json WholeSchemaToJson(const Schema& schema);
[[nodiscard]] Schema SchemaFromJson(const Json& json, const std::string& source);

/// As `applies_if` or a rule spells them.
[[nodiscard]] Json ConditionsToJson(const std::vector<ColumnCodes>& conditions,
                                    const Schema& schema);

/// The role that the flags give each column, if any. `rest` passes over dropped columns.
[[nodiscard]] std::vector<std::optional<Role>> RolesByColumn(const Roles& roles,
                                                             const Schema& schema);

/// Applies role flags, then checks again what depends on roles. Unknown names get a suggestion.
void ApplyRoles(const Roles& roles, Schema& schema);

/// The index of the column that `option` (such as Option("by")) names, or a usage error that
/// suggests the nearest name and ends with `advice`.
[[nodiscard]] size_t RequireColumn(const Schema& schema, std::string_view name,
                                   const Phrase& option, std::string_view advice = "");

/// The word that a schema has for `type`.
[[nodiscard]] std::string_view TypeName(ColumnType type);

/// What a schema and a receipt have under `domains`.
[[nodiscard]] std::string_view DomainsOf(const Schema& schema);

/// What people read for a code: the value or band, a bin as "[18, 40)", or "(missing)".
[[nodiscard]] std::string DescribeCode(const Column& column, Code code);

}  // namespace twofold
