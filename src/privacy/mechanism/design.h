#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

namespace twofold {

/// Places in a schema, ascending.
using ColumnSet = std::vector<size_t>;

/// A Form before it has noise: each question is only its columns.
struct FormDesign {
  uint32_t weight = 1;
  uint32_t ask = 1;
  std::vector<ColumnSet> questions;
};

/// What to measure under a budget for a whole person. It holds no ε, ρ or noise, so no mistake in
/// it can overspend: the Accountant pays for it.
struct Design {
  /// Empty unless the accountant has a `sampled_epsilon`.
  std::vector<FormDesign> forms;
  /// A curator's tables, which share ρ in proportion to these positive weights.
  std::map<ColumnSet, long double> tables;
};

}  // namespace twofold
