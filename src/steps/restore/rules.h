#pragma once

#include <functional>
#include <span>
#include <vector>

#include "privacy/random/random.h"
#include "schema/schema.h"

namespace twofold {

/// The schema's [[forbid]] rules, applied to restored rows. Raw rows are never tested: refusing
/// one would reveal it. A row is a code for each schema column.
class Rules {
 public:
  explicit Rules(const Schema& schema);

  [[nodiscard]] bool empty() const { return schema_.forbid.empty(); }
  [[nodiscard]] bool Allow(std::span<const Code> row) const;

  /// Gives the posterior weight of each of a column's values.
  using Weigh = std::function<std::vector<double>(size_t column)>;

  /// Makes `row` allowed by drawing its protected values again, one column at a time, among those
  /// that can still lead to an allowed row. An input error if there is no such row.
  void Repair(std::span<Code> row, const Weigh& weigh, RandomStream& random) const;

 private:
  struct Search;
  bool Complete(Search& search, size_t depth) const;

  const Schema& schema_;
  /// For each rule and each of its terms, whether it holds for each code.
  std::vector<std::vector<std::vector<uint8_t>>> matches_;
  /// The protected columns that rules name.
  std::vector<size_t> columns_;
  /// For each column, a number shared by the values that no rule tells apart.
  std::vector<std::vector<uint32_t>> kinds_;
};

}  // namespace twofold
