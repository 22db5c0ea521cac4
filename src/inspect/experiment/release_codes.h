#pragma once

#include <memory>

#include "base/codes.h"
#include "privacy/mechanism/plan.h"
#include "privacy/random/key.h"
#include "twofold/monitor.h"

namespace twofold {

/// Releases a table of protected codes, in memory and on one thread. `key` must serve one call
/// only.
[[nodiscard]] CodeBatch ReleaseCodes(const CodeBatch& table,
                                     const std::shared_ptr<const Plan>& plan, const Key& key,
                                     Monitor& monitor);

}  // namespace twofold
