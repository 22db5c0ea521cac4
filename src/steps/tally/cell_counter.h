#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/codes.h"

namespace twofold {

/// Counts some rows of codes in many cross-tables.
class CellCounter {
 public:
  struct Column {
    std::span<const Code> codes;
    /// Every code is below this.
    size_t size = 0;
  };

  explicit CellCounter(std::vector<Column> columns)
      : columns_(std::move(columns)), slices_(columns_.size()) {}

  /// Adds one for each row to its cell of the table of `columns`, whose last varies fastest.
  void Count(std::span<const size_t> columns, std::span<uint64_t> cells);

 private:
  /// For each tile of rows and each value, a bit for each row that has it.
  const std::vector<uint64_t>& SlicesOf(size_t column);

  std::vector<Column> columns_;
  std::vector<std::vector<uint64_t>> slices_;
  std::vector<uint32_t> places_;
};

}  // namespace twofold
