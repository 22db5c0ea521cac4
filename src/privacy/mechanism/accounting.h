#pragma once

#include <span>

#include "privacy/mechanism/strategy.h"
#include "twofold/monitor.h"

namespace twofold {

// What given noise costs. The Accountant chooses the noise, and a stored plan is checked with
// these.

/// The exact ε of a person's reports, from the thresholds: the most that any draw of questions
/// spends.
[[nodiscard]] long double ReportLoss(const Plan& plan);

/// The ρ of a curator's tables, from their noise.
[[nodiscard]] long double TablesRho(const Plan& plan);

/// The ε for which ρ-zero-concentrated privacy gives (ε, δ), by corollary 13 of Canonne, Kamath and
/// Steinke (2020). It is never too small.
[[nodiscard]] long double EpsilonOfRho(long double rho, double delta);

/// The largest ρ that gives (ε, δ).
[[nodiscard]] long double RhoOfEpsilon(double epsilon, double delta);

/// The ε of a whole person: that of their reports, plus that of the tables and of any discovery.
/// The δ of the second part is what discovery leaves of the plan's.
[[nodiscard]] long double PersonLoss(const Plan& plan);

/// The same for a change in each column alone, which may also change those that rest on it. A
/// curator measured by `strategy`.
[[nodiscard]] std::vector<long double> ColumnLosses(const Plan& plan, const Strategy& strategy);

/// The most that any draw of questions spends, if each question spends as given.
[[nodiscard]] long double WorstDraw(const Plan& plan, std::span<const long double> question_losses);

/// The figure to publish for a loss: rounded up to nine decimals.
[[nodiscard]] double RoundUp(long double loss);

/// Refuses a plan whose thresholds spend more than `max_epsilon` on a person, whatever it states.
/// Warns of kept columns, which no ε bounds.
void CheckMaxEpsilon(const Plan& plan, double max_epsilon, Monitor& monitor);

/// Refuses a δ of 1 / `people` or more: publishing one person in the clear would meet it.
void CheckDelta(const Plan& plan, uint64_t people);

}  // namespace twofold
