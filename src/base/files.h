#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

namespace twofold {

/// A whole file of at most `max_bytes`. One that is absent or larger is an input error.
[[nodiscard]] std::string ReadSmallFile(const std::filesystem::path& path, size_t max_bytes);

/// Occupies whichever of descriptors 0, 1 and 2 are closed, with ones that fail as closed ones do.
/// Call it before opening a file to write: under such a number, the file would receive whatever
/// the process prints, private warnings included.
void ReserveStandardDescriptors();

}  // namespace twofold
