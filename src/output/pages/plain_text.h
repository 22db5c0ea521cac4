#pragma once

#include <string>
#include <string_view>

namespace twofold {

/// `text` with each control character replaced, so that a label cannot command a terminal.
[[nodiscard]] std::string Printable(std::string_view text);

/// One printable paragraph in lines of about 80 characters, each with its line break.
[[nodiscard]] std::string Wrapped(std::string_view paragraph);

}  // namespace twofold
