#pragma once

#include <vector>

#include "schema/linked/linked_schema.h"
#include "schema/linked/record.h"
#include "steps/fit/fitted_model.h"
#include "steps/tally/estimate.h"

namespace twofold {

/// Makes a model's shares agree on how many people have a row in each table. The count says so,
/// and so does "no row" in every column of the table; together they say it with less noise.
/// `estimates` are the unbiased ones of the record's columns.
void AgreeOnRows(const LinkedSchema& schema, const Record& record,
                 const std::vector<Shares>& estimates, FittedModel& model);

}  // namespace twofold
