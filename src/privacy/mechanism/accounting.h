#pragma once

#include <span>

#include "privacy/mechanism/plan.h"
#include "twofold/monitor.h"

namespace twofold {

/// The exact ε of a whole person, from the thresholds: the most that any draw of questions spends.
[[nodiscard]] long double PersonLoss(const Plan& plan);

/// The same for a change in each column alone.
[[nodiscard]] std::vector<long double> ColumnLosses(const Plan& plan);

/// The most that any draw of questions spends, if each question spends as given.
[[nodiscard]] long double WorstDraw(const Plan& plan, std::span<const long double> question_losses);

/// The figure to publish for a loss: rounded up to nine decimals.
[[nodiscard]] double RoundUp(long double loss);

/// Refuses a plan whose thresholds spend more than `max_epsilon` on a person, whatever it states.
/// Warns of kept columns, which no ε bounds.
void CheckMaxEpsilon(const Plan& plan, double max_epsilon, Monitor& monitor);

}  // namespace twofold
