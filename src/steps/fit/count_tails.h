#pragma once

#include <vector>

#include "schema/linked/linked_schema.h"
#include "schema/linked/record.h"
#include "steps/fit/fitted_model.h"
#include "steps/tally/estimate.h"
#include "twofold/monitor.h"

namespace twofold {

/// Keeps noise from inventing rows. No estimated share is zero, and a few people with a thousand
/// rows each would outweigh everybody else. So beyond the largest number of rows that the
/// `estimates` show, each bin of a count holds at most half as many rows as the one before it.
/// Warns of a bound that is far above that number.
void ThinUnseenCounts(const LinkedSchema& schema, const Record& record,
                      const std::vector<Shares>& estimates, FittedModel& model, Monitor& monitor);

}  // namespace twofold
