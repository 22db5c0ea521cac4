#pragma once

#include <memory>

#include "base/codes.h"
#include "privacy/random/key.h"
#include "steps/plan/plan.h"

namespace twofold {

/// All five steps for a table of codes, in memory and on one thread. `table` and the result carry
/// the protected columns and the kept ones that have a domain. `key` must serve one call only.
[[nodiscard]] CodeBatch ReleaseCodes(const CodeBatch& table,
                                     const std::shared_ptr<const Plan>& plan, const Key& key);

}  // namespace twofold
