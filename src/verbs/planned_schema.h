#pragma once

#include "verbs/job.h"

namespace twofold {

/// The schema that `plan` and `audit` make their plan from, with its roles. For linked tables it is
/// that of a person's flat record, as in `release`.
[[nodiscard]] Schema PlannedSchema(const Job& job);

}  // namespace twofold
