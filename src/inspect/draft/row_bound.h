#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "input/reader.h"
#include "twofold/monitor.h"

namespace twofold {

/// How many rows have each key, in ascending order. The key lies in the columns called `names`.
[[nodiscard]] std::vector<uint64_t> RowsOfEachKey(const TableSource& source,
                                                  const std::vector<std::string>& names,
                                                  const std::vector<std::string>& missing,
                                                  Monitor& monitor);

/// A round bound that covers all but one in 200 of those `counts`, and that fewer than `min_count`
/// of them cannot raise.
[[nodiscard]] size_t RoundRowBound(const std::vector<uint64_t>& counts, size_t min_count);

}  // namespace twofold
