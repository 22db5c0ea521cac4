#pragma once

#include "core/json_fwd.h"
#include "tree/linked_schema.h"
#include "tree/record.h"

namespace twofold {

/// Turns the receipt of the flat records into that of the linked tables: it states the unit and the
/// bounds on children. It adds nothing but what the schema says.
void DescribeLinks(const LinkedSchema& schema, const Record& record, Json& receipt);

}  // namespace twofold
