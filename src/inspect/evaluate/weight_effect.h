#pragma once

#include <string>

#include "base/json_fwd.h"

namespace twofold {

/// Weighting shifts each share. This adds to an evaluation with `weighted` figures how much of the
/// original's shifts the release has: the slope of its shifts on the original's, through zero. That
/// is `survived` for all columns and `weight_survived` for each, and `shifts` lists the largest.
void AddWeightEffect(Json& evaluation);

/// The same in a few sentences.
[[nodiscard]] std::string DescribeWeightEffect(const Json& weighted);

}  // namespace twofold
