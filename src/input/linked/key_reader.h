#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/table_info.h"
#include "input/cell_block.h"

namespace twofold {

/// Where the columns called `names` are in a table, or an input error.
[[nodiscard]] std::vector<size_t> PositionsOf(const std::vector<std::string>& names,
                                              const TableInfo& table);

/// Reads keys so that the same one gives the same text in every table: trimmed, normalized, and
/// with 12.0 as 12, since data frames write integers that way beside a missing value.
class KeyReader {
 public:
  /// The key lies in the table's columns `positions`. `missing` is the spellings of missing.
  KeyReader(std::vector<size_t> positions, std::vector<std::string> missing)
      : positions_(std::move(positions)), missing_(std::move(missing)) {}

  /// A row's key, or nothing if a part of it is missing. It is valid until the next call.
  [[nodiscard]] std::optional<std::string_view> Read(const CellBlock& block, size_t row);

  /// The column that messages name: the one that the last key lacked, or else the first.
  [[nodiscard]] size_t position() const { return named_.value_or(positions_[0]); }

 private:
  std::vector<size_t> positions_;
  std::vector<std::string> missing_;
  std::optional<size_t> named_;
  std::string normal_;
  std::string joined_;
};

}  // namespace twofold
