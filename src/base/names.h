#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "twofold/options.h"

namespace twofold {

// The words that options and stored files use. A wrong word is a usage error.

[[nodiscard]] std::string_view Name(Method method);
[[nodiscard]] std::string_view Name(Role role);
[[nodiscard]] std::string_view Name(Trust trust);
[[nodiscard]] std::string_view Name(DateOrder order);
[[nodiscard]] Method ParseMethod(std::string_view name);
[[nodiscard]] Trust ParseTrust(std::string_view name);
[[nodiscard]] Role ParseRest(std::string_view name);
[[nodiscard]] DateOrder ParseDateOrder(std::string_view name);

/// "1 row", "30,162 rows". `plural` defaults to `noun` and an s.
[[nodiscard]] std::string Counted(uint64_t count, std::string_view noun,
                                  std::string_view plural = {});

}  // namespace twofold
