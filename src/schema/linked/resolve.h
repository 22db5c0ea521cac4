#pragma once

#include <optional>
#include <string>
#include <vector>

#include "schema/linked/linked_schema.h"
#include "schema/schema.h"
#include "twofold/error.h"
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
void ResolveRoles(const Roles& roles, const std::vector<std::string>& present, LinkedSchema& schema,
                  Monitor& monitor);

/// The same without an input. Any table that is referenced is taken to exist.
void ResolveRoles(const Roles& roles, LinkedSchema& schema, Monitor& monitor);

/// Looks up and checks the columns that `first` and `order_by` name in the child table `t`, and
/// checks its rules. It does nothing while the table has an open column.
void ResolveSequence(size_t t, LinkedSchema& schema);

[[noreturn]] void FailKeptChild(const std::string& name, ErrorKind kind, const Phrase& advice);

}  // namespace twofold
