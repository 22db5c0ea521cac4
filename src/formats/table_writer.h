#pragma once

#include <any>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/buffer.h"
#include "base/codes.h"
#include "base/text_column.h"
#include "formats/database.h"
#include "formats/table_info.h"
#include "schema/schema.h"

namespace twofold {

/// One column of an output table. Everything here is public.
struct OutputColumn {
  /// Name, role, type and values. A protected category arrives as codes. Every other column
  /// arrives as text: protected numbers and dates in their canonical spelling, with missing as
  /// OutputLayout::missing, and kept cells as they were read.
  Column column;
  /// Where its cells are in an OutputBlock.
  size_t index = 0;
  /// What the input declared about it, so that types and value labels survive.
  ColumnInfo declared;
  /// Whether protected numbers may lie outside the bins.
  bool unbounded = false;

  [[nodiscard]] bool as_codes() const { return column.is_protected() && !column.binned(); }
};

struct OutputLayout {
  /// In the order to be written.
  std::vector<OutputColumn> columns;
  /// How a text format spells missing. Typed formats write a null.
  std::string missing;
  /// How many threads a writer may use within Append.
  size_t threads = 1;
};

/// Rows to write. Each column is in `codes` or in `text`, at its OutputColumn::index.
struct OutputBlock {
  CodeBatch codes;
  TextColumns text;
  /// What Render leaves for Append: bytes, or anything else.
  Buffer rendered;
  std::any encoded;

  [[nodiscard]] size_t rows() const { return codes.rows; }
};

class TableWriter {
 public:
  virtual ~TableWriter() = default;

  /// The parallel half of writing a block.
  virtual void Render(OutputBlock& /*block*/) const {}

  /// The serial half, in row order, after Render.
  virtual void Append(const OutputBlock& block) = 0;

  /// Completes the table. Without this call nothing usable is written.
  virtual void Finish() = 0;
};

/// Where a table goes: a file or a data frame.
using TableSink = std::function<std::unique_ptr<TableWriter>(const OutputLayout& layout)>;

/// Is called once for each table to publish, before the long work, with its name and keys.
using LinkedSink = std::function<TableSink(const DatabaseTable& table)>;

}  // namespace twofold
