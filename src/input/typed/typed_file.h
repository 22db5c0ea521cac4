#pragma once

#include <filesystem>
#include <optional>

#include "input/file_opener.h"
#include "input/reader.h"
#include "twofold/monitor.h"
#include "twofold/options.h"

namespace twofold {

/// A Parquet, Stata, SPSS, SAS, SQLite or xlsx file, recognized by its first bytes or else by its
/// extension. Null for any other file.
[[nodiscard]] FileOpener TypedOpener(const std::filesystem::path& path, const ReadOptions& options,
                                     const std::filesystem::path& destination, size_t threads);

}  // namespace twofold
