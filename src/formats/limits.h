#pragma once

#include <cstddef>
#include <cstdint>

#include "schema/schema.h"

namespace twofold {

// What an input table may hold, beside `kMaxColumns`. docs/tables.md states these.

inline constexpr size_t kMaxCellBytes = size_t{4} << 20;
inline constexpr size_t kMaxRowBytes = size_t{16} << 20;

/// Past its first `kFreeExpansion` bytes, a compressed file may grow `kMaxExpansion` times.
inline constexpr uint64_t kFreeExpansion = uint64_t{256} << 20;
inline constexpr uint64_t kMaxExpansion = 500;

// Where a reader ends a block. A single row may be longer. So few rows stay in the cache.

inline constexpr size_t kBlockBytes = size_t{1} << 20;
inline constexpr size_t kBlockRows = 4096;

}  // namespace twofold
