#pragma once

#include <vector>

#include "schema/linked/linked_schema.h"

namespace twofold {

/// A child table as each of its rows is drawn. After its own columns come copies of the cells of
/// other rows that its rules name, with the role keep. So every rule is an ordinary one, and
/// `order_by` and `first` are rules too.
struct RowSchema {
  /// Refuses rules that do not suit the roles, or that leave no possible rows.
  RowSchema(const LinkedSchema& linked, size_t table);

  Schema schema;
  /// Where the cell of each column comes from.
  std::vector<RowCell> cells;
  /// A further column, which has the code 0 in a parent's first row, and 1 in the later ones.
  size_t later = 0;
  /// The protected columns and their copies in the first and the previous row. A column is drawn in
  /// all of a parent's rows before the next one is.
  std::vector<size_t> order;
};

/// The protected columns of a child table, in the order in which they are drawn.
[[nodiscard]] std::vector<size_t> SequenceOrder(const PrivateTable& table);

}  // namespace twofold
