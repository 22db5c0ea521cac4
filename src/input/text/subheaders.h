#pragma once

#include <cstddef>
#include <span>

#include "input/text/header.h"

// The rows of question texts, units or ids that survey tools write under the names. In both
// functions `rows` begins with the names, and blank rows among those that are found are counted
// too.

namespace twofold {

inline constexpr size_t kMaxSubheaders = 2;

/// How many rows below the names are worded as such, which shows in a table of any size.
[[nodiscard]] size_t CountSurveyRows(std::span<const SampleRow> rows);

/// Also counts those that only differ from the rows below, which have `width` cells.
[[nodiscard]] size_t CountSubheaders(std::span<const SampleRow> rows, size_t width);

}  // namespace twofold
