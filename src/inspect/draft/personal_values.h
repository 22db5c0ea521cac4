#pragma once

#include <string>
#include <vector>

#include "input/reader.h"
#include "inspect/draft/draft.h"
#include "twofold/monitor.h"

namespace twofold {

/// Drops the drafted columns whose values mostly belong to one owner each, with a note to
/// `monitor`. An address that is repeated on each of a customer's invoices looks like a category to
/// a draft of one table, whose list would then publish it. `owner` names the columns that say whose
/// a row is, and `chosen` those whose role a flag gave.
void DropPersonalValues(const TableSource& source, const std::vector<std::string>& owner,
                        const std::vector<std::string>& chosen, Draft& draft, Monitor& monitor);

}  // namespace twofold
