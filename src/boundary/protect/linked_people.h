#pragma once

#include "boundary/protect/people.h"
#include "input/linked/linked_tables.h"
#include "schema/linked/record.h"

namespace twofold {

/// Linked tables as records of their units, in a secret uniform order. The rows' codes are
/// held in memory. The arguments must outlive it.
class LinkedPeople : public People {
 public:
  /// `observer` sees the unit's table.
  LinkedPeople(const LinkedSchema& schema, const Record& record, const LinkedInput& input,
               RawObserver& observer)
      : schema_(schema), record_(record), input_(input), observer_(observer) {}

  [[nodiscard]] InputKind kind() const override { return InputKind::kLinkedTables; }
  [[nodiscard]] size_t most_in_batch() const override;
  PassResult Read(const Pass& pass) override;

 private:
  const LinkedSchema& schema_;
  const Record& record_;
  const LinkedInput& input_;
  RawObserver& observer_;
};

}  // namespace twofold
