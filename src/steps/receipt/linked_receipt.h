#pragma once

#include "base/json_fwd.h"
#include "schema/linked/linked_schema.h"
#include "schema/linked/record.h"

namespace twofold {

/// Turns the receipt of the flat records into that of the linked tables: it states the unit and the
/// bounds on children, and suits the grades to the rows that there are.
void DescribeLinks(const LinkedSchema& schema, const Record& record, Json& receipt);

}  // namespace twofold
