#pragma once

#include <string>

#include "formats/typed/parquet_library.h"

namespace twofold {

/// Fails with advice about `file` where twofold was built without Apache Arrow.
const ParquetLibrary& LoadParquetLibrary(const std::string& file);

/// For a host that has a copy of Arrow already, as Python does, and must not load a second one.
/// Call it before any Parquet file is opened.
void UseParquetLibrary(const ParquetLibrary& library);

}  // namespace twofold
