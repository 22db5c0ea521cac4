#pragma once

#include <memory>

#include "input/reader.h"

namespace twofold {

/// The same table in blocks of `rows` rows, whatever its format. Only the last block, and one of
/// huge rows, has fewer. All of the reading then happens in Fetch.
[[nodiscard]] std::unique_ptr<TableReader> Reblocked(std::unique_ptr<TableReader> reader,
                                                     size_t rows);

/// Reads the rest of `reader` into memory, as a source that can be opened again and again.
[[nodiscard]] TableSource HeldInMemory(TableReader& reader);

}  // namespace twofold
