#pragma once

#include <optional>
#include <string>
#include <vector>

#include "input/linked/linked_tables.h"
#include "twofold/monitor.h"

namespace twofold {

/// Whether a database has several tables and a foreign key.
[[nodiscard]] bool DeclaresLinks(const std::vector<DatabaseTable>& tables);

/// The keys and references of every table, in the order of their names: as a database declares
/// them, or else as names suggest and values confirm. A guessed key has one column or two. Of
/// tables with the same keys, the `unit` is the parent. Every reference that is returned points to
/// its parent's key, column by column.
[[nodiscard]] std::vector<DatabaseTable> FindLinks(const LinkedInput& input,
                                                   const std::optional<std::string>& unit,
                                                   Monitor& monitor);

}  // namespace twofold
