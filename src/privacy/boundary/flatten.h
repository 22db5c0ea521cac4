#pragma once

#include <optional>
#include <vector>

#include "base/text_column.h"
#include "input/linked/table_scan.h"
#include "input/raw_batch.h"
#include "privacy/boundary/people.h"
#include "privacy/random/key.h"
#include "privacy/random/random.h"
#include "schema/linked/record.h"

namespace twofold {

/// Every person's true record, in the order of the unit table. It is inside the privacy boundary,
/// and is held in memory only.
struct Flattened {
  /// Both are indexed like the record's columns.
  RawBatch records;
  TextColumns kept;
  std::vector<TableShape> shapes;
  /// A keyed digest of all that the records were drawn from, if there was a key.
  Key digest;
  /// For each table and column, the answers to questions that did not apply.
  std::vector<std::vector<uint64_t>> mended;
};

/// Reads the private tables once. Of a parent's rows in a child table, each is exactly as likely to
/// be picked, whatever they hold. `observer`, if not null, sees the unit's table.
[[nodiscard]] Flattened Flatten(const LinkedSchema& schema, const Record& record,
                                const LinkedInput& input, const std::optional<Key>& digest_key,
                                RandomStream& random, RawObserver* observer, Monitor& monitor);

}  // namespace twofold
