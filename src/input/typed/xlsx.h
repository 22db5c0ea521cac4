#pragma once

#include <filesystem>
#include <string>

#include "input/file_opener.h"
#include "input/reader.h"
#include "twofold/options.h"

namespace twofold {

/// The worksheet that `options` names, or the only visible one that has any cells. Titles, headers
/// and footers are found as in a text file.
[[nodiscard]] std::unique_ptr<TableReader> OpenWorksheet(const std::filesystem::path& path,
                                                         const ReadOptions& options,
                                                         const Schema* schema, NoteTaker note);

}  // namespace twofold
