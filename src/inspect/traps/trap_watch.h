#pragma once

#include <memory>

#include "input/cell_block.h"
#include "input/raw_batch.h"
#include "input/raw_encoder.h"
#include "schema/schema.h"
#include "twofold/monitor.h"

namespace twofold {

/// Looks for ways in which an input leaks although the mechanism is correct: rows sorted or
/// grouped by a protected column, a kept column or value that determines a protected one, a
/// repeated person id. It reads raw values, so it speaks to the operator alone. Time and memory are
/// small and bounded for each block.
class TrapWatch {
 public:
  TrapWatch(const Schema& schema, const TableInfo& table, const RawEncoder& encoder);

  /// Callable from several threads, in any order; `index` is the block's place in the table.
  void Observe(size_t index, const CellBlock& block, const RawBatch& raw);

  /// Warns of what was found. The order of rows does not matter if the output is `shuffled`.
  void Report(bool shuffled, Monitor& monitor) const;
  /// Warns of kept columns and values that determine protected ones, and of nothing else.
  void ReportTwins(Monitor& monitor) const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace twofold
