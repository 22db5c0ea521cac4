#pragma once

#include <span>

#include "steps/fit/fitted_model.h"
#include "steps/reports/reports.h"

namespace twofold {

/// Whether a plan's rows are drawn column by column. The per-column methods need that only for
/// rules.
[[nodiscard]] bool DrawsByRegression(const Plan& plan);

/// The most people whose reports FitRegressions should be given. It does not grow with the table.
[[nodiscard]] size_t RegressionRows(const Plan& plan);

/// Fits the regression of each column in turn, so that rows drawn for the people of `sample` have
/// the model's shares and meet its measured tables. Those are the regression's sufficient
/// statistics, so each fit is convex and needs no true value. `sample` is the people behind `tally`
/// or a random part of them, in a random order.
void FitRegressions(const Tally& tally, const Reports& sample, const Executor& executor,
                    FittedModel& model);

}  // namespace twofold
