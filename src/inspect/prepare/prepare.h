#pragma once

#include <optional>
#include <string>

#include "input/linked/linked_tables.h"
#include "schema/linked/linked_schema.h"
#include "schema/schema.h"
#include "twofold/monitor.h"
#include "twofold/options.h"

namespace twofold {

// What `release` and `evaluate` both do before they read a private table.

/// `given`, or else a draft for `unit`: resolved, and with the keys of its public tables.
[[nodiscard]] LinkedSchema PrepareLinked(const LinkedInput& input,
                                         const std::optional<LinkedSchema>& given,
                                         const std::optional<std::string>& unit, const Roles& roles,
                                         size_t threads, Monitor& monitor);

/// `given`, or else a draft with the unit that the `flags` give, as a unit and its child.
[[nodiscard]] LinkedSchema PrepareUnits(const TableSource& source,
                                        const std::optional<Schema>& given, const Unit& flags,
                                        const Roles& roles, size_t threads, Monitor& monitor);

/// One table as the input of both tables of such a schema.
[[nodiscard]] LinkedInput InputOfUnits(const TableSource& source, const LinkedSchema& schema);

}  // namespace twofold
