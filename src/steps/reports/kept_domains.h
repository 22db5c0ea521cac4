#pragma once

#include <memory>

#include "schema/scalar.h"
#include "steps/reports/report_store.h"

namespace twofold {

/// Whether the plan's model could use a kept column that declares no values or bins.
[[nodiscard]] bool LacksKeptDomains(const Plan& plan);

/// The store's plan, with values or bins for the kept columns that declare none, so that they can
/// inform the model. They come from the kept cells, which are public, of people that `key` picks.
/// The questions do not change.
[[nodiscard]] std::shared_ptr<const Plan> WithKeptDomains(const ReportStore& store,
                                                          const Notation& notation, const Key& key,
                                                          size_t threads);

}  // namespace twofold
