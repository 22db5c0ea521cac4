#pragma once

#include <optional>

#include "formats/table_writer.h"
#include "input/reader.h"
#include "schema/schema.h"
#include "steps/publish/publish.h"
#include "twofold/monitor.h"
#include "twofold/options.h"

namespace twofold {

struct TableOptions {
  Budget budget;
  /// Needed unless there is a `plan`.
  std::optional<Schema> schema;
  /// A plan that was made elsewhere. It takes the place of the budget, the schema and the roles.
  std::shared_ptr<const Plan> plan;
  Roles roles;
  Keying keying;
  bool shuffle = true;
  /// Whether the table is a release already, whose ids need no second look.
  bool published = false;
  /// Whether the tally crosses columns even if the method does not need that.
  bool full_tally = false;
  size_t threads = 1;
};

/// All five steps for one table, in memory that does not grow with its rows. Warns `monitor` if
/// the result is mostly noise.
[[nodiscard]] Released ReleaseTable(TableSource source, const TableSink& sink,
                                    const TableOptions& options, Monitor& monitor);

}  // namespace twofold
