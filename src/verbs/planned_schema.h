#pragma once

#include "verbs/job.h"

namespace twofold {

/// What `plan` and `audit` make their plan from, with its roles. For linked tables it is the schema
/// of a person's flat record, as in `release`.
[[nodiscard]] Schema SchemaToPlan(const Job& job);

}  // namespace twofold
