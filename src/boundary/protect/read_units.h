#pragma once

#include <optional>
#include <vector>

#include "base/text_column.h"
#include "boundary/protect/people.h"
#include "input/linked/table_scan.h"
#include "privacy/random/key.h"
#include "schema/linked/record.h"

namespace twofold {

/// Every unit's true rows, in the order of the unit's table. It is inside the privacy boundary, and
/// is held in memory only.
struct RawUnits {
  UnitRows rows;
  /// The units' kept cells, indexed like the record's columns.
  TextColumns kept;
  std::vector<TableShape> shapes;
  /// For each table and column, the answers to questions that did not apply.
  std::vector<std::vector<uint64_t>> mended;

  /// A keyed digest of the rows and the kept cells.
  [[nodiscard]] Key Digest(const Key& key) const;
};

/// Reads the private tables once. A unit that does not suit the schema is mended by a fixed rule on
/// its own rows, and `monitor` is told how many were. `observer`, if not null, sees the unit's
/// table.
[[nodiscard]] RawUnits ReadUnits(const LinkedSchema& schema, const Record& record,
                                 const LinkedInput& input, RawObserver* observer, Monitor& monitor);

}  // namespace twofold
