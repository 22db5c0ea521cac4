#pragma once

#include "schema/schema.h"

namespace twofold {

/// Gives each protected timestamp without `since` a further column for its time of day, unless it
/// has one, and makes the role of that column follow the timestamp's.
void AddTimesOfDay(Schema& schema);

}  // namespace twofold
