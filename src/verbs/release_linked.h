#pragma once

#include <optional>
#include <string>

#include "input/linked/linked_tables.h"
#include "schema/linked/linked_schema.h"
#include "twofold/monitor.h"
#include "twofold/options.h"
#include "verbs/release_table.h"

namespace twofold {

struct LinkedOptions {
  Budget budget;
  /// From ParseLinkedSchema.
  std::optional<LinkedSchema> schema;
  std::optional<std::string> unit;
  Roles roles;
  Keying keying;
  size_t threads = 1;
};

/// Publishes linked tables under one ε for a person with all their rows, with fresh keys and with
/// people in random order. The tally is that of the flat records.
[[nodiscard]] Released ReleaseLinked(const LinkedInput& input, const LinkedSink& sink,
                                     const LinkedOptions& options, Monitor& monitor);

/// The same for one table whose schema has a unit.
[[nodiscard]] Released ReleaseUnits(const TableSource& source, const TableSink& sink,
                                    const TableOptions& options, Monitor& monitor);

/// Refuses a budget or a method that cannot cover a person with several rows.
void CheckLinkedBudget(const Budget& budget);

}  // namespace twofold
