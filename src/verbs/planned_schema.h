#pragma once

#include <string>

#include "verbs/job.h"

namespace twofold {

/// What `plan` and `audit` make their plan from.
struct PlannedSchema {
  /// With its roles. For linked tables it is that of a person's flat record, as in `release`.
  Schema schema;
  /// What one protected unit is called, which a plan does not record.
  std::string unit = "person";
};

[[nodiscard]] PlannedSchema SchemaToPlan(const Job& job);

}  // namespace twofold
