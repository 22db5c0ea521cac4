#pragma once

#include <span>
#include <string_view>

#include "output/tables/writer.h"
#include "privacy/random/random.h"
#include "steps/fit/model.h"
#include "steps/receipt/receipt.h"
#include "steps/reports/report_store.h"
#include "twofold/monitor.h"

namespace twofold {

/// The columns that are not dropped, in the schema's order.
[[nodiscard]] OutputLayout LayoutOf(const Schema& schema);

/// Replaces `cells` by a number or date drawn uniformly inside each of `bins`.
void DrawInBins(const Column& column, std::span<const Code> bins, std::string_view missing,
                RandomStream& random, TextColumn& cells);

/// Restores every report of `store` to `sink`, in random order if `shuffle`. The result depends on
/// `key` and not on `threads`.
[[nodiscard]] Coverage RestoreTable(const ReportStore& store, const Model& model, const Key& key,
                                    const OutputLayout& layout, const TableSink& sink, bool shuffle,
                                    size_t threads, Monitor& monitor);

}  // namespace twofold
