#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "privacy/mechanism/plan.h"
#include "verbs/run.h"

namespace twofold {

/// The lines of a summary that say what a plan spends, and what it sends unprotected.
[[nodiscard]] std::string DescribePlan(const Plan& plan);

[[nodiscard]] ReportFacts FactsOf(const Plan& plan, uint64_t rows);

}  // namespace twofold
