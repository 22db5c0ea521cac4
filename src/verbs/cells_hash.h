#pragma once

#include <atomic>
#include <cstdint>
#include <string>
#include <string_view>

#include "formats/table_writer.h"
#include "input/reader.h"
#include "twofold/monitor.h"

namespace twofold {

/// Its key in a receipt.
inline constexpr std::string_view kCellsHash = "cells_hash";

/// A hash of a release's protected and kept cells, which is the same in every file format and data
/// frame. It is a sum over the rows, so their order does not matter and the hashes of parts add up.
/// It guards against mistakes, and not against forgery. Receipts store it: it may never change.
class CellsHash {
 public:
  /// Adds the rows that are written to `sink`, a table of `schema`. This object outlives the sink.
  [[nodiscard]] TableSink Watching(Schema schema, TableSink sink);

  /// Adds the rows of a published table of `schema`, which was written as `writing` says.
  void Read(const TableSource& released, const Schema& schema, const WriteOptions& writing,
            Monitor& monitor);

  /// Sixteen hexadecimal digits.
  [[nodiscard]] std::string Hex() const;

 private:
  std::atomic<uint64_t> sum_ = 0;
};

}  // namespace twofold
