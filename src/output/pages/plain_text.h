#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace twofold {

/// One printable paragraph in lines of about 80 characters, each with its line break.
[[nodiscard]] std::string Wrapped(std::string_view paragraph);

using TextRows = std::vector<std::vector<std::string>>;

/// Rows in columns, of which the first `left` are aligned to the left and the rest to the right.
[[nodiscard]] std::string Aligned(const TextRows& rows, size_t left);

}  // namespace twofold
