#pragma once

#include <optional>
#include <span>
#include <vector>

#include "schema/schema.h"

namespace twofold {

/// The protected columns in the order in which a row's values are drawn: those with more values
/// first, but each after the columns that its `applies_if` or `since` names.
[[nodiscard]] std::vector<size_t> DrawOrder(const Schema& schema);

/// The rules of a schema, as what they forbid for each column given the kept columns and those that
/// are drawn before it. A row that is drawn under these masks breaks no rule.
///
/// A value that would leave nothing for a later column is masked too. Those masks are found by
/// directional resolution (Dechter and Rish, 1994). Skip patterns need none of them, so their cost
/// is in proportion to their number. In general the search is as hard as satisfiability, and it
/// stops at a bound. A row may then reach a dead end, as it may through its kept cells.
class Masks {
 public:
  struct Mask {
    std::vector<ColumnCodes> conditions;
    /// What is forbidden where all of them hold.
    std::vector<Code> codes;
    /// The places among the schema's rules of those that it follows from, ascending.
    std::vector<size_t> rules;
  };

  /// Columns that `order` lacks come before it, or after it if they are protected.
  Masks(const Schema& schema, std::span<const size_t> order);

  [[nodiscard]] std::span<const Mask> Of(size_t column) const { return masks_[column]; }

  /// Rules that together leave no possible row, and the column for which they leave no value.
  struct Contradiction {
    size_t column = 0;
    std::vector<size_t> rules;
  };
  [[nodiscard]] const std::optional<Contradiction>& contradiction() const { return contradiction_; }

 private:
  struct Search;
  /// Files a rule under the last of its columns.
  void Add(std::vector<ColumnCodes> terms, std::vector<size_t> rules);
  /// Adds a rule for each way in which the masks of a column can forbid all of its `open` codes.
  void Cover(Search& search, const std::vector<Code>& open, const Mask& so_far);

  /// For each column, how late it is drawn.
  std::vector<size_t> ranks_;
  std::vector<std::vector<Mask>> masks_;
  std::optional<Contradiction> contradiction_;
};

/// Ends a run in which the rules leave no value of `column` for some row.
[[noreturn]] void FailDeadEnd(const Schema& schema, size_t column);

}  // namespace twofold
