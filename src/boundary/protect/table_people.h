#pragma once

#include <utility>

#include "boundary/protect/people.h"
#include "input/reader.h"

namespace twofold {

/// A table with one row for each person, streamed in memory that does not grow with its rows. One
/// that can be opened only once is held in memory if it has to be read twice.
class TablePeople : public People {
 public:
  /// `shuffled` says that the order of the rows will be hidden.
  TablePeople(TableSource source, bool shuffled, RawObserver& observer)
      : source_(std::move(source)), shuffled_(shuffled), observer_(observer) {}

  PassResult Read(const Pass& pass) override;

 private:
  TableSource source_;
  bool shuffled_;
  RawObserver& observer_;
};

}  // namespace twofold
