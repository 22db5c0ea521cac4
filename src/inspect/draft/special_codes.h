#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "schema/schema.h"

namespace twofold {

/// Whether a cell that `rows` rows have among numbers, dates or times is a code such as "N" or
/// "<0.5". A slip of the pen or a typed answer is not, since `special` would publish it.
[[nodiscard]] bool IsTextCode(std::string_view cell, uint64_t rows);

/// The values of a `sorted` sample that stand for something else, such as 999, -9 or 9999-12-31.
/// They ascend, and leave some others. `column` has its type and digits.
[[nodiscard]] std::vector<int64_t> FindSpecialUnits(std::span<const int64_t> sorted,
                                                    const Column& column);

/// Whether the numbers of a `sorted` sample are labels, as those of diagnoses are: they repeat far
/// more than measurements of their precision would, and not because they are round.
[[nodiscard]] bool AreLabels(std::span<const int64_t> sorted);

}  // namespace twofold
