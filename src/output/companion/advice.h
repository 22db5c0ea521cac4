#pragma once

#include "base/json_fwd.h"
#include "output/pages/html.h"

namespace twofold {

// What a receipt means, in words for a recipient who does not know differential privacy.

[[nodiscard]] Html ExplainGuarantee(const Json& receipt);
[[nodiscard]] Html ExplainMethod(const Json& receipt);
[[nodiscard]] Html ExplainAnalysis(const Json& receipt);

}  // namespace twofold
