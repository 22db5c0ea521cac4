#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "steps/domains/counts.h"

namespace twofold {

/// Sets the `values` of `column`, sorted, and returns the people with each. Spellings of one word
/// become one value, unless they are `labels`. `decimal` is the table's decimal mark.
std::vector<Count> ListValues(std::span<const CommonValue> common, char decimal, bool labels,
                              Column& column);

/// Whether `common` numbers are labels, as those of diagnoses are: they repeat far more than
/// measurements of their precision would, and not because they are round. `people` have a number.
[[nodiscard]] bool AreLabels(std::span<const CommonValue> common, const Scale& scale,
                             double people);

/// Whether a trimmed cell is a usual spelling of missing, such as "", "NA" or "?".
[[nodiscard]] bool IsBlank(std::string_view cell);

/// Sorts as people would: numbers by size, also inside text, and regardless of letter case.
void SortValues(std::vector<std::string>& values);

}  // namespace twofold
