#pragma once

#include <optional>
#include <string>
#include <vector>

#include "schema/linked/linked_schema.h"
#include "schema/schema.h"
#include "twofold/grouping.h"
#include "twofold/monitor.h"
#include "twofold/options.h"

namespace twofold {

/// The role that the flags give each column of each private table, if any. A flag names a column
/// as TABLE.COLUMN, or by its own name where no other table has it.
[[nodiscard]] std::vector<std::vector<std::optional<Role>>> RolesByTable(
    const Roles& roles, const LinkedSchema& schema);

/// Applies role flags, and then what depends on roles: it drops references to tables that are left
/// out, and refuses those that would tie two people together, and kept columns in a child table.
/// `present` names the tables of the input.
void Settle(const Roles& roles, const std::vector<std::string>& present, LinkedSchema& schema,
            Monitor& monitor);

/// One table with several rows for a person, as a unit and its child. `schema` has its roles.
[[nodiscard]] LinkedSchema SplitByPerson(Schema schema, const Grouping& grouping);

/// Refuses a grouping that lacks a part or is out of range, as a usage error.
void CheckGrouping(const Grouping& grouping);

}  // namespace twofold
