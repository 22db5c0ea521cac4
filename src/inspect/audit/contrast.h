#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "input/raw_batch.h"
#include "privacy/mechanism/plan.h"
#include "steps/reports/reports.h"

namespace twofold {

/// Two invented people whom an attacker tries to tell apart. Each has a code for every column.
using Contrast = std::array<std::vector<Code>, 2>;

/// A few contrasts that differ in every column that is asked. The first is the plan's worst case,
/// and sets missing against a value. The others go through neighbouring values.
[[nodiscard]] std::vector<Contrast> ChooseContrasts(const Plan& plan);

/// `trials` rows of each person, alternating.
[[nodiscard]] RawBatch RowsOf(const Contrast& contrast, const Plan& plan, size_t trials);

/// What an attacker sees in a report, as a number below kOutcomes: its likelihood ratio under the
/// plan, its fold, whether it asks about a missing value, and whether it is malformed.
using Outcome = uint16_t;
inline constexpr size_t kOutcomes = size_t{8} * 129;

/// Whether no correct randomizer could have written the report: a set is out of order or out of
/// range, or the questions are not those of one form.
[[nodiscard]] constexpr bool IsMalformed(size_t outcome) { return outcome % 2 == 1; }

/// The outcome of each of `rows` reports. It does not use who is in which row. `loss` is the
/// plan's exact ε.
[[nodiscard]] std::vector<Outcome> Observe(const Reports& reports, size_t rows, const Plan& plan,
                                           double loss, const Contrast& contrast);

}  // namespace twofold
