#pragma once

#include <vector>

#include "schema/schema.h"

namespace twofold {

/// The columns of each of a schema's `focus` tables, ascending. It refuses names that do not fit.
[[nodiscard]] std::vector<std::vector<size_t>> FocusColumns(const Schema& schema);

}  // namespace twofold
