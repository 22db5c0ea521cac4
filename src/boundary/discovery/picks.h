#pragma once

#include <cstdint>
#include <vector>

#include "input/linked/linked_tables.h"
#include "privacy/random/key.h"
#include "schema/linked/linked_schema.h"
#include "twofold/monitor.h"

namespace twofold {

/// The rows that stand for people who have several.
struct Picks {
  uint64_t people = 0;
  /// For each private table, the ascending CellBlock::positions of one row of each person who has
  /// any there.
  std::vector<std::vector<uint64_t>> positions;
};

/// Each of a person's rows in a table is exactly as likely to be picked, whatever they hold. Of one
/// file, only the unit's table is read, since it has all the rows.
[[nodiscard]] Picks PickRows(const LinkedSchema& schema, const LinkedInput& input, const Key& key,
                             Monitor& monitor);

}  // namespace twofold
