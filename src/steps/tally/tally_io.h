#pragma once

#include <string>

#include "base/json_fwd.h"
#include "steps/tally/tally.h"

namespace twofold {

[[nodiscard]] Json TallyToJson(const Tally& tally);

/// Refuses counts that no reports could have given.
[[nodiscard]] Tally TallyFromJson(const Json& json, const std::string& source);

}  // namespace twofold
