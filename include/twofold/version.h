#pragma once

#include <string_view>

#include "twofold/export.h"

namespace twofold {

/// The library's version, such as "2.0.0".
[[nodiscard]] TWOFOLD_API std::string_view Version();

}  // namespace twofold
