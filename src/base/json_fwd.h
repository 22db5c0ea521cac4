#pragma once

#include <nlohmann/json_fwd.hpp>

namespace twofold {

/// Keeps keys in the order written. Include "base/json.h" to use one.
using Json = nlohmann::ordered_json;

}  // namespace twofold
