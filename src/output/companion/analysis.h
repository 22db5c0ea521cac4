#pragma once

#include <string_view>

#include "base/json_fwd.h"
#include "output/pages/html.h"

namespace twofold {

/// What a recipient should and should not do with a release. It follows the receipt's grades.
[[nodiscard]] Html ExplainAnalysis(const Json& receipt);

/// How to get an interval for any statistic of the table in `file`, which may be empty.
[[nodiscard]] Html ExplainIntervals(const Json& receipt, std::string_view file);

}  // namespace twofold
