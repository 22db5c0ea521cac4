#pragma once

#include <span>

#include "input/text/header.h"

namespace twofold {

/// Whether `rows`, which were cut at commas and not trimmed, are records whose cells have fixed
/// places. `several_columns` says that the table is known to have more than one.
[[nodiscard]] bool HasFixedWidth(std::span<const SampleRow> rows, bool several_columns);

}  // namespace twofold
