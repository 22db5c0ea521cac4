#pragma once

#include "schema/schema.h"
#include "verbs/job.h"

namespace twofold {

/// Refuses to publish under a schema that is absent (null) or was read from the data, as a usage
/// error. Its lists of values would be published, and show that somebody has a rare value.
void RequireDeclared(const Schema* schema, const Job& job);

}  // namespace twofold
