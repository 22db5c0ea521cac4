#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace twofold {

/// A value's place in its column's domain, with missing last.
using Code = uint16_t;

/// Rows of codes, column by column.
struct CodeBatch {
  size_t rows = 0;
  /// Indexed like the schema's columns. A column that the batch does not carry is empty.
  std::vector<std::vector<Code>> columns;
};

}  // namespace twofold
