#pragma once

#include <string_view>

#include "formats/table_info.h"
#include "privacy/mechanism/plan.h"
#include "privacy/random/key_file.h"

namespace twofold {

// A key must repeat its noise, since other noise would silently spend ε again. Each check here
// refuses a key, as a usage error, where this version or machine might not repeat it.

/// The key of a stored plan that has questions on three columns or more although nobody asked for
/// them. Before version 2.0, the same command made another plan.
inline constexpr std::string_view kGroupedByDefault = "grouped_by_default";

/// For anything that a curator measures.
void CheckKeyForCurator(const Keying& keying);

/// For a curator's release too. Refuses a key from a machine with another ArithmeticFingerprint.
void CheckKeyArithmetic(const StoredKey& key);

/// For a release, whose `plan` was just made from `budget`.
void CheckKeyForRelease(const Keying& keying, const Budget& budget, const Plan& plan);

/// For a stored plan, which may be `grouped_by_default`.
void CheckKeyForPlan(const Keying& keying, bool grouped_by_default);

/// For a table that was read with `schema`.
void CheckKeyForTable(const Keying& keying, const Schema& schema, const TableShape& table);

}  // namespace twofold
