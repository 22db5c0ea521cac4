#pragma once

#include <vector>

#include "base/json_fwd.h"

namespace twofold {

/// The graded entries of an evaluation's `columns` or `pairs`, worst first.
[[nodiscard]] std::vector<const Json*> WorstGraded(const Json& list);

/// The worst few columns and pairs of a graded evaluation that are not reliable, each with its
/// `columns`, `grade`, `error` and the `remedy` that would help. `receipt` may be null.
[[nodiscard]] Json Remedies(const Json& evaluation, const Json* receipt);

}  // namespace twofold
