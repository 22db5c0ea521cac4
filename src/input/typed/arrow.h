#pragma once

#include <memory>
#include <span>
#include <string>

#include "formats/typed/arrow_abi.h"
#include "input/reader.h"

// Arrow record batches to cells, for Parquet files and data frames alike.

namespace twofold {

/// Reads a stream of valid record batches. Nulls and NaN are empty cells, and a dictionary's
/// entries are seen only through the cells that use them. Blocks have the same number of rows
/// however the stream is divided. `rows` is the stream's length, or 0 if that is unknown.
/// The dictionaries of the `nominal` columns give an order too, as ordered ones do.
[[nodiscard]] std::unique_ptr<TableReader> ReadArrow(ArrowOwned<ArrowArrayStream> stream,
                                                     std::string source, uint64_t rows,
                                                     std::span<const std::string> nominal = {});

}  // namespace twofold
