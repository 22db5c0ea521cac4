#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "formats/file_format.h"

// What a file is, by its first bytes.

namespace twofold {

/// How many of them these functions look at.
inline constexpr size_t kSignatureBytes = 64;

/// The typed format that begins so, if there is one. `name` is the file's.
[[nodiscard]] std::optional<Format> FormatByContents(std::string_view top, const std::string& name);

/// Refuses by its name any format other than delimited text, and says what to do.
void RefuseOtherFormats(std::string_view top, const std::string& name);

}  // namespace twofold
