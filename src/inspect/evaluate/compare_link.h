#pragma once

#include "inspect/evaluate/linked_figures.h"
#include "inspect/evaluate/linked_pair.h"

namespace twofold {

/// Compares how the child table `t` relates to its parent: the numbers of rows, the relations
/// across the join, and the steps from row to row.
[[nodiscard]] Json CompareLink(const LinkedPair& both, size_t t, LinkedFigures& figures);

}  // namespace twofold
