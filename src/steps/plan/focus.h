#pragma once

#include <vector>

#include "schema/schema.h"

namespace twofold {

/// The share of a curator's ρ, or of the people, that goes to the `focus` tables together.
inline constexpr double kFocusShare = 0.25;

/// The columns of each of a schema's `focus` tables, ascending. It refuses names that do not fit.
[[nodiscard]] std::vector<std::vector<size_t>> FocusColumns(const Schema& schema);

}  // namespace twofold
