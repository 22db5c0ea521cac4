#pragma once

#include <filesystem>

#include "input/reader.h"
#include "twofold/monitor.h"
#include "twofold/options.h"

namespace twofold {

/// A table file of any supported format, or "-" for standard input. It is read as `options` say,
/// then as the `reading` of the schema that it is opened with says, and otherwise as detected. What
/// was detected goes to `monitor` once, however often the source is opened. One of `options` that
/// cannot take effect on this format is a usage error. If the kept cells will go straight to a
/// FileSink, `destination` is its path: in a Stata or SPSS file, they then keep their
/// kinds of missing value. A text file without rows is an input error unless it `may_be_empty`, as
/// a table of children may. A Parquet file is decoded on up to `threads` threads.
[[nodiscard]] TableSource FileSource(const std::filesystem::path& path, const ReadOptions& options,
                                     Monitor& monitor,
                                     const std::filesystem::path& destination = {},
                                     bool may_be_empty = false, size_t threads = 1);

}  // namespace twofold
