#pragma once

#include <span>

#include "privacy/mechanism/design.h"
#include "privacy/mechanism/plan.h"

namespace twofold {

/// In a wider table, only nearby columns are grouped, so the time grows in step with the columns.
inline constexpr size_t kMostFreelyGrouped = 2000;

/// Forms that ask about groups of at most `most` of `columns`, each with about as many joint values
/// as a report can carry. There are none if those groups would be hardly more than pairs.
[[nodiscard]] std::vector<FormDesign> GroupForms(const Schema& schema,
                                                 std::span<const size_t> columns, size_t most,
                                                 Epsilon epsilon);

/// Adds forms that ask a share of the people about one `focus` table each.
void AddFocusForms(const Schema& schema, size_t most, std::vector<FormDesign>& forms);

/// Scales the weights of `forms` so that `share` of a total weight of `total` is left for others.
void MakeRoom(double share, double total, std::vector<FormDesign>& forms);

}  // namespace twofold
