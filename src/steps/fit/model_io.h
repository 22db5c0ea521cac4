#pragma once

#include <string>

#include "base/json_fwd.h"
#include "steps/fit/model.h"

namespace twofold {

[[nodiscard]] Json ModelToJson(const Model& model);
[[nodiscard]] Model ModelFromJson(const Json& json, const std::string& source);

}  // namespace twofold
