#pragma once

#include <string>

#include "steps/receipt/recipe.h"
#include "verbs/job.h"

namespace twofold {

/// Refuses the job's "table" unless it is the release that `receipt` describes. Replicates of the
/// original would be releases, and would each spend ε that nobody counts.
void RequirePublished(const Job& job, const Json& receipt, const std::string& source,
                      const Recipe& recipe);

}  // namespace twofold
