#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "formats/table_info.h"
#include "input/cell_block.h"
#include "schema/schema.h"

namespace twofold {

/// Streams a table in blocks of up to about a megabyte. Where blocks end depends on the input
/// alone.
class TableReader {
 public:
  virtual ~TableReader() = default;

  [[nodiscard]] virtual const TableInfo& info() const = 0;

  /// The serial half of reading a block. Returns false at the end of the table.
  virtual bool Fetch(CellBlock& block) = 0;

  /// The parallel half: completes a fetched block, which may turn out to have no rows.
  virtual void Split(CellBlock& /*block*/) const {}

  /// The share of the input fetched so far, or 0 when unknown. Callable from any thread.
  [[nodiscard]] virtual double progress() const { return 0; }

  /// The order that the table declares for a column's values, once a block has been fetched. It is
  /// no part of `info`, because it may name values that are not public.
  [[nodiscard]] virtual std::vector<std::string> Order(size_t /*column*/) const { return {}; }

  /// Both halves.
  bool Next(CellBlock& block) {
    if (!Fetch(block)) return false;
    Split(block);
    return true;
  }
};

/// A table that can be opened: a file, a stream or a data frame.
struct TableSource {
  /// `schema`, if not null, says how a file is read and what header and rows to expect. One without
  /// columns says only the former.
  std::function<std::unique_ptr<TableReader>(const Schema* schema)> open;
  /// False for a pipe, which can be opened once.
  bool repeatable = true;
  /// What the user said about reading a file.
  ReadOptions flags;
};

}  // namespace twofold
