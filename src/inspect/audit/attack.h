#pragma once

#include <cstdint>
#include <functional>

#include "input/raw_batch.h"
#include "inspect/audit/bounds.h"
#include "privacy/mechanism/plan.h"
#include "privacy/random/key.h"
#include "privacy/random/random.h"
#include "steps/reports/reports.h"

namespace twofold {

/// Has the contract of Randomize. It is called on several threads at once.
using Randomizer = std::function<Reports(RawBatch raw, const Plan& plan, RandomStream& random)>;

struct AttackResult {
  Occurrences counts;
  /// Reports that no correct randomizer writes, among all that were drawn.
  uint64_t malformed = 0;
};

/// Tries to tell two people apart from their reports. Pilot runs choose the people and an event;
/// the event is then counted in `trials` fresh reports of each, so that the choice cannot bias the
/// counts. `poll` gets the share of the work that is done, on the calling thread.
[[nodiscard]] AttackResult Attack(const Plan& plan, const Randomizer& randomizer, uint64_t trials,
                                  const Key& key, size_t threads,
                                  const std::function<void(double)>& poll);

}  // namespace twofold
