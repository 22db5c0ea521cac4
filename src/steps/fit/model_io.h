#pragma once

#include <string>

#include "base/json_fwd.h"
#include "steps/fit/model.h"

namespace twofold {

/// The most classes that a model may have.
inline constexpr size_t kMaxClasses = 512;

[[nodiscard]] Json ModelToJson(const Model& model);
[[nodiscard]] Model ModelFromJson(const Json& json, const std::string& source);

}  // namespace twofold
