#pragma once

#include <optional>
#include <vector>

#include "schema/linked/linked_schema.h"
#include "schema/linked/step.h"
#include "schema/schema.h"

namespace twofold {

/// A unit as one row, whose shape follows from the schema alone: its own columns, then for each
/// child table the number of rows and the columns of one of them, and so on down. Last come the
/// steps that lead to those rows.
struct Record {
  /// What each row of a table has: a protected column, or its number of rows in a child table.
  struct Field {
    /// In the table. None for a number of rows.
    std::optional<size_t> column;
    /// In the record.
    size_t place = 0;
    /// Its codes, without "no row".
    size_t size = 0;
    std::vector<Step> steps;
  };

  /// Where one private table lies in the record.
  struct Part {
    /// For a child table, in the order in which they are drawn.
    std::vector<Field> fields;
    /// The place of the count. The unit has none.
    std::optional<size_t> count;
    /// The place of the column that `first` names.
    std::optional<size_t> role;
    /// Whether a unit may have no row here. Its fields then have one more code after the table's
    /// own: "no row".
    bool optional = false;
  };

  /// The unit's columns come first, at their own places.
  Schema schema;
  /// Indexed like the private tables.
  std::vector<Part> parts;
};

/// The rows that some units have in one table.
struct TableOfRows {
  /// Indexed like the record's columns. It holds the table's fields, and may hold more.
  CodeBatch codes;
  /// For a child table: the rows of parent p, in their order, are from starts[p] to starts[p + 1].
  std::vector<uint32_t> starts;
};
/// Indexed like the private tables.
using UnitRows = std::vector<TableOfRows>;

/// `schema` is resolved, and its references have their values.
[[nodiscard]] Record RecordOf(const LinkedSchema& schema, Trust trust);

/// The bin of a number of rows. A number above `max_rows` counts as `max_rows`.
[[nodiscard]] Code CountCode(const PrivateTable& table, size_t rows);

}  // namespace twofold
