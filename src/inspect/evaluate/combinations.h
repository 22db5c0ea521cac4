#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/json_fwd.h"
#include "inspect/evaluate/table_pair.h"

namespace twofold {

/// ComparedColumn::terms for a column whose codes have these `labels`.
[[nodiscard]] std::vector<std::string> RuleTerms(const Column& column,
                                                 const std::vector<std::string>& labels);

/// The blocks of values in `pairs` of columns that many released rows have and no original row
/// does, the commonest first, each with the `[[forbid]]` rule that would empty it.
[[nodiscard]] Json InventedCombinations(const TablePair& tables, std::span<const Group> pairs,
                                        size_t threads, Monitor& monitor);

}  // namespace twofold
