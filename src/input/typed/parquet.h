#pragma once

#include <filesystem>
#include <string>

#include "formats/typed/parquet_library.h"
#include "input/reader.h"
#include "output/tables/output_set.h"
#include "output/tables/writer.h"

namespace twofold {

// Both fail at once, with advice, where twofold was built without Apache Arrow.

[[nodiscard]] TableSource ParquetSource(const std::filesystem::path& path);
/// `name` is what messages call the file.
[[nodiscard]] TableSink ParquetSink(StagedFile& file, const std::string& name);

/// For a host that has a copy of Arrow already, as Python does, and must not load a second one.
/// Call it before any Parquet file is opened.
void UseParquetLibrary(const ParquetLibrary& library);

}  // namespace twofold
