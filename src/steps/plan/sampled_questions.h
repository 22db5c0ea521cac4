#pragma once

#include <vector>

#include "privacy/mechanism/design.h"
#include "privacy/mechanism/plan.h"

namespace twofold {

/// The forms of `joint`, for reports that spend `epsilon`. Dividing that among all columns would
/// leave too little for each, so each person answers a random few.
[[nodiscard]] std::vector<FormDesign> SampledForms(const Schema& schema, const Budget& budget,
                                                   Epsilon epsilon);

}  // namespace twofold
