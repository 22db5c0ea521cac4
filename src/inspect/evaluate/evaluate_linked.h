#pragma once

#include <optional>
#include <string>

#include "base/json_fwd.h"
#include "input/linked/linked_tables.h"
#include "inspect/evaluate/evaluate.h"
#include "schema/linked/linked_schema.h"
#include "twofold/monitor.h"
#include "twofold/options.h"

namespace twofold {

/// Compares each private table, the children per parent and the relations across each join;
/// docs/linked.md gives the keys of the result, which is private. Without `schema`, one is drafted
/// for `unit`. `options.schema` is not used, and disclosure risk is refused.
[[nodiscard]] Json EvaluateLinked(const LinkedInput& original, const LinkedInput& released,
                                  const std::optional<LinkedSchema>& schema,
                                  const std::optional<std::string>& unit,
                                  const EvaluateOptions& options, Monitor& monitor);

/// The same for one table whose schema has a unit. Without a schema, the `flags` give it.
[[nodiscard]] Json EvaluateUnits(const TableSource& original, const TableSource& released,
                                 const Unit& flags, const EvaluateOptions& options,
                                 Monitor& monitor);

}  // namespace twofold
