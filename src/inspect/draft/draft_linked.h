#pragma once

#include <optional>
#include <string>
#include <vector>

#include "input/linked/linked_tables.h"
#include "inspect/draft/draft.h"
#include "twofold/monitor.h"
#include "twofold/options.h"

namespace twofold {

/// A commented linked schema, read from the data and so marked. It marks no table public. Without
/// `unit`, exactly one table's key must be named as a person's is.
[[nodiscard]] std::string DraftLinkedSchema(const LinkedInput& input,
                                            const std::optional<std::string>& unit,
                                            const Roles& roles, const DraftHints& hints,
                                            size_t threads, Monitor& monitor);

}  // namespace twofold
