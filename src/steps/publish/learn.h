#pragma once

#include "privacy/random/key.h"
#include "steps/fit/model.h"
#include "steps/reports/report_store.h"
#include "steps/tally/tally.h"
#include "twofold/monitor.h"

namespace twofold {

/// `start` with every report of `store` added.
[[nodiscard]] Tally TallyReports(const ReportStore& store, const Tally& start, size_t threads,
                                 Monitor& monitor);

/// Fits a model to `tally` and calibrates it on a bounded sample of `store`, which `key` picks.
/// In between, `revise` may improve the shares with what the caller knows of the columns.
[[nodiscard]] Model Learn(const Tally& tally, const ReportStore& store, const Key& key,
                          size_t threads, Monitor& monitor,
                          const std::function<void(Model&)>& revise = {});

}  // namespace twofold
