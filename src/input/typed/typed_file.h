#pragma once

#include <filesystem>
#include <optional>

#include "input/file_opener.h"
#include "input/reader.h"
#include "output/tables/output_set.h"
#include "output/tables/writer.h"
#include "twofold/monitor.h"
#include "twofold/options.h"

// The half of FileSource and FileSink that knows Parquet, Stata, SPSS, SQLite and xlsx. Both give
// nothing for any other file.

namespace twofold {

/// Recognizes a regular file by its first bytes, or failing that by its extension.
[[nodiscard]] FileOpener TypedOpener(const std::filesystem::path& path, const ReadOptions& options,
                                     const std::filesystem::path& destination);

[[nodiscard]] std::optional<TableSink> TypedSink(const std::filesystem::path& path,
                                                 const WriteOptions& options, OutputSet& outputs,
                                                 Monitor& monitor);

/// Whether TypedSink would make a SQLite file of this name.
[[nodiscard]] bool NamesDatabase(const std::filesystem::path& path);

}  // namespace twofold
