#pragma once

#include <string_view>

#include "base/json_fwd.h"
#include "output/pages/html.h"

namespace twofold {

/// The first screen of the private report: the answer, its causes, and what would help.
[[nodiscard]] Html ReportOpening(const Json& evaluation, std::string_view subject);

}  // namespace twofold
