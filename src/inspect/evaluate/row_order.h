#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "inspect/evaluate/table_pair.h"

namespace twofold {

/// Whether row i of an original and of its release is the same person.
enum class RowOrder {
  kSame,
  kPaired,       ///< It is, since the release was put in the original's order by a kept key.
  kDifferent,    ///< It is not.
  kUnconfirmed,  ///< Nothing shows that it is.
};

[[nodiscard]] std::string_view Name(RowOrder order);

[[nodiscard]] inline bool IsAligned(RowOrder order) {
  return order == RowOrder::kSame || order == RowOrder::kPaired;
}

/// Puts the release in the original's order, if its kept columns tell every row apart. `shuffled`
/// is what the release's receipt says, if that is known. Explains the outcome in `notes`.
[[nodiscard]] RowOrder AlignRows(TablePair& pair, std::optional<bool> shuffled,
                                 std::vector<std::string>& notes);

/// Whether the cells of a column agree more often than they would in a shuffled release. Both
/// tables have the same number of rows.
[[nodiscard]] bool AgreesBeyondChance(const TablePair& pair, size_t column);

}  // namespace twofold
