#pragma once

#include <string_view>

#include "formats/table_info.h"
#include "privacy/mechanism/plan.h"
#include "privacy/random/keying.h"

namespace twofold {

// A key repeats its noise or is refused. Other noise under an old key would spend ε again without
// a word, so each check here is a usage error wherever this version differs from the key's.

/// The key of a stored plan that has questions on three columns or more although nobody asked for
/// them. Before version 2.0, the same command made another plan.
inline constexpr std::string_view kGroupedByDefault = "grouped_by_default";

/// For anything that a curator measures.
void CheckKeyForCurator(const Keying& keying);

/// For a release, whose `plan` was just made from `budget`.
void CheckKeyForRelease(const Keying& keying, const Budget& budget, const Plan& plan);

/// For a stored plan, which may be `grouped_by_default`.
void CheckKeyForPlan(const Keying& keying, bool grouped_by_default);

/// For a table that was read with `schema`.
void CheckKeyForTable(const Keying& keying, const Schema& schema, const TableShape& table);

}  // namespace twofold
