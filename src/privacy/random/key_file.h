#pragma once

#include <filesystem>
#include <string>

#include "privacy/random/key.h"

namespace twofold {

/// The contents of a key file that holds a fresh key.
[[nodiscard]] std::string NewKeyFile();

[[nodiscard]] Key LoadKey(const std::filesystem::path& path);

}  // namespace twofold
