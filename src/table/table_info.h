#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/scalar.h"

namespace twofold {

/// How a file declares that it stores a column. Never inferred from the cells.
enum class Storage { kText, kInteger, kReal, kBoolean, kDate };

/// What a file declares about a column.
struct ColumnInfo {
  std::string name;
  Storage storage = Storage::kText;
};

/// What is known of a table before its rows are read.
struct TableInfo {
  /// What messages call the table, such as its path.
  std::string source;
  std::vector<ColumnInfo> columns;
  /// Whether CellBlock::positions counts lines or rows.
  bool has_lines = false;
  Notation notation;

  /// `people.csv, line 12, column "job"`.
  [[nodiscard]] std::string Where(uint64_t position, size_t column) const;
};

}  // namespace twofold
