#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

namespace twofold {

/// A whole file of at most `max_bytes`. One that is absent or larger is an input error.
[[nodiscard]] std::string ReadSmallFile(const std::filesystem::path& path, size_t max_bytes);

}  // namespace twofold
