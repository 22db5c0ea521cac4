#pragma once

#include <string>
#include <vector>

#include "base/json_fwd.h"
#include "inspect/evaluate/table_pair.h"
#include "twofold/monitor.h"

namespace twofold {

/// Adds to `result` the figures, their yardsticks, the verdict, the errors of each column and
/// pair, and the invented combinations. What a reader should know about them goes to `notes`.
/// Cells are compared row by row only if the rows are `aligned`. `receipt` may be null.
void AddAccuracy(const TablePair& pair, bool aligned, const Json* receipt, size_t threads,
                 Monitor& monitor, Json& result, std::vector<std::string>& notes);

}  // namespace twofold
