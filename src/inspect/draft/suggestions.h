#pragma once

#include "inspect/draft/draft.h"
#include "inspect/draft/row_sample.h"

namespace twofold {

/// Fills `draft.suggestions` with the derived columns, durations, skip patterns and weight that a
/// sample of the rows shows. Any or all of them may be accepted together. A column gains the edges
/// that a skip pattern needs. The draft has the columns of `table`, in their order.
void AddSuggestions(const RowSample& sample, const TableInfo& table, size_t min_count, Draft& draft,
                    Monitor& monitor);

}  // namespace twofold
