#pragma once

#include "base/json_fwd.h"
#include "output/pages/html.h"

namespace twofold {

// What a receipt means, in words for a recipient who does not know differential privacy.

[[nodiscard]] Html ExplainGuarantee(const Json& receipt);
[[nodiscard]] Html ExplainMethod(const Json& receipt);

/// e^ε for people: "7.39", "2,981" or "10^43". It is never shown smaller than it is.
[[nodiscard]] std::string OddsFactor(double epsilon);

}  // namespace twofold
