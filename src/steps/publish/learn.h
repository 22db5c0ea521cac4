#pragma once

#include <functional>

#include "steps/fit/fitted_model.h"
#include "steps/reports/sealed.h"
#include "steps/tally/tally.h"
#include "twofold/monitor.h"

namespace twofold {

/// Counts every sealed report. Columns are crossed if the model needs that, or if `crossed`.
[[nodiscard]] Tally TallyOf(const Sealed& sealed, bool crossed, size_t threads, Monitor& monitor);

/// Fits a model to `tally` and its regressions on a bounded sample of `store`, which `key` picks.
/// In between, `revise` may improve the shares with what the caller knows of the columns.
[[nodiscard]] FittedModel Learn(const Tally& tally, const ReportStore& store, const Key& key,
                                size_t threads, Monitor& monitor,
                                const std::function<void(FittedModel&)>& revise = {});

/// A model of collected reports; the same reports give the same model. If there is a `tally`, it
/// is fitted instead, and the reports need only be a random sample of RegressionRows of those
/// that it counts. The model tells nothing of the order of the reports.
[[nodiscard]] FittedModel Learn(Sealed sealed, const Tally* tally, size_t threads,
                                Monitor& monitor);

}  // namespace twofold
