#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

#include "files/descriptor.h"

namespace twofold {

/// A whole file of at most `max_bytes`. One that is absent or larger is an input error.
[[nodiscard]] inline std::string ReadSmallFile(const std::filesystem::path& path,
                                               size_t max_bytes) {
  return Descriptor::OpenInput(path).ReadAll(max_bytes);
}

}  // namespace twofold
