#pragma once

#include <optional>
#include <vector>

#include "schema/linked/linked_schema.h"
#include "schema/schema.h"

namespace twofold {

/// A person as one row, whose shape follows from the schema alone: their own columns, then for each
/// child table the number of rows and the columns of one of them, and so on down.
struct Record {
  /// Where one private table lies in the record.
  struct Part {
    struct Cell {
      size_t column;  ///< In the table.
      size_t place;   ///< In the record.
    };
    /// The protected columns.
    std::vector<Cell> cells;
    /// The place of the count. The unit has none.
    std::optional<size_t> count;
    /// Whether a person may have no row here. Its cells, and the counts of its children, then have
    /// one more code after the table's own: "no row".
    bool optional = false;
  };

  /// The unit's columns come first, at their own places.
  Schema schema;
  /// Indexed like the private tables.
  std::vector<Part> parts;
};

/// `schema` is settled, and its references have their values.
[[nodiscard]] Record RecordOf(const LinkedSchema& schema);

/// The bin of a number of rows. A number above `max_rows` counts as `max_rows`.
[[nodiscard]] Code CountCode(const PrivateTable& table, size_t rows);

}  // namespace twofold
