#pragma once

#include <vector>

#include "output/pages/stairs.h"

namespace twofold {

struct FinderLabels {
  Html title;
  Html first;
  Html second;
};

/// Two lists of the columns, and below them what the squares of the chosen two say. It works by
/// its style sheet alone, so the page needs no script. A page can have only one.
[[nodiscard]] Html PairFinder(const std::vector<Stair>& stairs, const FinderLabels& labels);

}  // namespace twofold
