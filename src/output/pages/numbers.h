#pragma once

#include <cstdint>
#include <string>

namespace twofold {

/// "30,162".
[[nodiscard]] std::string Grouped(uint64_t count);

/// "33.3%".
[[nodiscard]] std::string Percent(double share);

/// About four significant digits, without an exponent unless the number is huge or tiny.
[[nodiscard]] std::string Rounded(double value);

}  // namespace twofold
