#pragma once

#include <vector>

#include "inspect/draft/draft.h"
#include "inspect/draft/profile.h"

namespace twofold {

/// Fills `draft.suggestions` with the derived columns, durations, skip patterns and weight that a
/// sample of the rows shows. Any or all of them may be accepted together. A column gains the edges
/// that a skip pattern needs. `profiles` is indexed like the draft's columns.
void AddSuggestions(const std::vector<const ColumnProfile*>& profiles, const Notation& notation,
                    Draft& draft, Monitor& monitor);

}  // namespace twofold
