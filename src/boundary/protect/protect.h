#pragma once

#include <memory>

#include "boundary/protect/exact_counts.h"
#include "boundary/protect/people.h"
#include "steps/reports/sealed.h"

namespace twofold {

/// The privacy boundary: the one way from people's true values to something that may be published.
/// Each call spends the plan's ε, unless a key repeats an earlier call.
///
/// With `whole`, the people are one part of a curator's table. Their counts are then added to it,
/// and the result has no tables: whoever holds `whole` calls AddNoise once all parts are in.
[[nodiscard]] Sealed Protect(People& people, const std::shared_ptr<const Plan>& plan,
                             const Keying& keying, size_t threads, Monitor& monitor,
                             ExactCounts* whole = nullptr);

}  // namespace twofold
