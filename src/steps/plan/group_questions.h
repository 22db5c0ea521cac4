#pragma once

#include <span>

#include "privacy/mechanism/plan.h"

namespace twofold {

/// In a wider table, only nearby columns are grouped, so the time grows in step with the columns.
inline constexpr size_t kMostFreelyGrouped = 2000;

/// Asks about groups of `columns`, each with about as many joint values as a report can carry.
/// Returns false, and adds nothing, where those groups would be hardly more than pairs.
bool AddGroupQuestions(std::span<const size_t> columns, Epsilon epsilon, Plan& plan);

/// Adds forms that ask a share of the people about one `focus` table each.
void AddFocusQuestions(Epsilon epsilon, Plan& plan);

}  // namespace twofold
