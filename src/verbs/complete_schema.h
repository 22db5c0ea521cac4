#pragma once

#include "input/linked/linked_tables.h"
#include "input/reader.h"
#include "schema/linked/linked_schema.h"
#include "verbs/release_table.h"

// A schema may leave columns out, or only name them. These complete it before a release: the
// header gives the columns, and a curator finds their values and bins privately.

namespace twofold {

struct CompletedTable {
  /// It has its roles, and no open column.
  Schema schema;
  /// The table, as it was read to complete the schema.
  TableSource source;
};

/// Uses the schema, the roles, the budget and the key of `options`.
[[nodiscard]] CompletedTable CompleteSchema(const TableSource& source, const TableOptions& options,
                                            Monitor& monitor);

/// The same for a resolved `schema` of linked tables, which was `given` before it got its `rest`.
/// Returns the input as it was read.
[[nodiscard]] LinkedInput CompleteLinked(const LinkedInput& input, const LinkedSchema& given,
                                         const TableOptions& options, LinkedSchema& schema,
                                         Monitor& monitor);

}  // namespace twofold
