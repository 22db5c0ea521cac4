#pragma once

#include <string>

#include "base/json_fwd.h"
#include "steps/fit/fitted_model.h"

namespace twofold {

[[nodiscard]] Json ModelToJson(const FittedModel& model);
[[nodiscard]] FittedModel ModelFromJson(const Json& json, const std::string& source);

}  // namespace twofold
