#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "schema/scalar.h"
#include "twofold/message.h"

namespace twofold {

/// How a file declares that it stores a column. Never inferred from the cells. A column whose
/// cells are value labels is text.
enum class Storage { kText, kInteger, kReal, kBoolean, kDate, kTimestamp };

/// The format in whose words a ColumnInfo is written. Text files and worksheets declare nothing.
enum class Dialect { kNone, kArrow, kSqlite, kStata, kSpss, kSas };

/// A stored code ("3", "Y", or Stata's ".a") and what it stands for.
struct ValueLabel {
  std::string code;
  /// Empty for a code that the file lists only as missing.
  std::string label;
  /// The cell that the code is read as, which no other code is. Empty if it is read as missing, or
  /// as a date or time.
  std::string cell;
};

/// What a file declares about a column. A writer takes a protected column's type, width, format and
/// codebook from the schema instead, because programs choose those to fit the cells.
struct ColumnInfo {
  std::string name;
  Storage storage = Storage::kText;
  Dialect dialect = Dialect::kNone;
  std::string type;    ///< Such as "NVARCHAR(40)", "float", or an Arrow format string.
  std::string format;  ///< How to display it, such as "%td" or "F8.2".
  std::string label;   ///< A description of the column.
  std::vector<ValueLabel> value_labels;
  std::vector<MissingRange> missing;
  MeasureLevel measure = MeasureLevel::kUnknown;
  /// Whether versions before 2.0 may have read its cells as other values, so that their keys would
  /// not repeat their noise. It follows from the declarations and the schema, never from a cell.
  bool read_otherwise_before = false;
};

/// What is known of a table before its rows are read.
struct TableInfo {
  /// What messages call the table, such as its path.
  std::string source;
  std::vector<ColumnInfo> columns;
  /// Whether CellBlock::positions counts lines or rows.
  bool has_lines = false;
  Notation notation;
  /// What was detected, where it differs from plain CSV. An encoding may be added as late as the
  /// last Fetch.
  ReadOptions detected;
  /// Whether protected cells may decide the order of the rows, so that it must not be published.
  bool secret_order = false;
  /// Whether the names are a first row that nothing shows to be a header. It may be a person.
  bool doubtful_names = false;

  /// What a message calls a column: `column "job"`, or `column 3` if the names are doubtful.
  [[nodiscard]] Phrase Called(size_t column) const;
  /// The place of a column, and of one cell of it.
  [[nodiscard]] Place Where(size_t column) const;
  [[nodiscard]] Place Where(uint64_t position, size_t column) const;
};

/// `first`, with what it leaves open taken from `second`.
[[nodiscard]] ReadOptions Completed(ReadOptions first, const ReadOptions& second);

/// What the steps after the privacy boundary may know of one input table.
struct TableShape {
  TableInfo info;
  /// Where each of its schema's columns is in the table, if it is there.
  std::vector<std::optional<size_t>> positions;
};

}  // namespace twofold
