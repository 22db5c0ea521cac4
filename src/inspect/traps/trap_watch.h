#pragma once

#include <memory>

#include "boundary/protect/people.h"
#include "twofold/monitor.h"

namespace twofold {

/// Looks for ways in which an input leaks although the mechanism is correct: rows sorted or
/// grouped by a protected column, a kept column or value that determines a protected one, a
/// repeated person id. It reads raw values, so it speaks to the operator alone. Time and memory are
/// small and bounded for each block.
class TrapWatch : public RawObserver {
 public:
  /// `refuse_ids` says that each row is to be a person, and that nobody has vouched for it.
  explicit TrapWatch(bool refuse_ids) : refuse_ids_(refuse_ids) {}

  void Start(const Schema& schema, const TableInfo& table, const RawEncoder& encoder) override;
  void Observe(size_t index, const CellBlock& block, const RawBatch& raw) override;

  /// Refuses a repeated id, and warns of the rest. The order of rows does not matter if the output
  /// is `shuffled`.
  void Report(bool shuffled, Monitor& monitor) const;
  /// Warns of kept columns and values that determine protected ones, and notes any Strays.
  void ReportValues(Monitor& monitor) const;

 private:
  struct State;
  bool refuse_ids_;
  std::shared_ptr<State> state_;
};

}  // namespace twofold
