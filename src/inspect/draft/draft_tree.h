#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/database.h"
#include "twofold/monitor.h"

namespace twofold {

/// A private table of a draft.
struct Branch {
  const DatabaseTable* table = nullptr;
  /// The reference to its parent, and the parent's place among the branches. Null for the unit.
  const ForeignKey* link = nullptr;
  size_t parent = 0;
  size_t depth = 0;
};

/// The unit and every table that points to it, directly or not, with parents before children. A
/// table that points to several takes the deepest as its parent. The result points into `tables`,
/// which are those of the input `source`.
[[nodiscard]] std::vector<Branch> GrowTree(const std::vector<DatabaseTable>& tables,
                                           const std::optional<std::string>& unit,
                                           const std::string& source, Monitor& monitor);

/// Whether the table called `name` is an ancestor of a branch's parent.
[[nodiscard]] bool IsAboveParent(const std::vector<Branch>& tree, size_t branch,
                                 const std::string& name);

}  // namespace twofold
