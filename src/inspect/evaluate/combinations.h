#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/json_fwd.h"
#include "inspect/evaluate/table_pair.h"

namespace twofold {

/// ComparedColumn::terms for a column of `schema` whose codes have these `labels`.
[[nodiscard]] std::vector<std::string> RuleTerms(const Column& column, const Schema& schema,
                                                 const std::vector<std::string>& labels);

/// The blocks of values in `pairs` of columns that many released rows have and no original row
/// does, the commonest first, each with the rule that would empty it, under this `heading`.
[[nodiscard]] Json InventedCombinations(const TablePair& tables, std::span<const Group> pairs,
                                        std::string_view heading, size_t threads, Monitor& monitor);

}  // namespace twofold
