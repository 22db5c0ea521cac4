#pragma once

#include <optional>
#include <string>

#include "schema/schema.h"

namespace twofold {

/// Checks that the columns' roles suit the rules, the totals and the keys that name other columns,
/// and then derives the implied rules again. Returns what is wrong, if anything is.
[[nodiscard]] std::optional<std::string> ResolveStructure(Schema& schema);

/// Why the columns' roles do not suit `rule`, if they do not.
[[nodiscard]] std::optional<std::string> RuleProblem(const ComparingRule& rule,
                                                     const Schema& schema);

/// Gives a column the role that a flag names. A derived column that is dropped is derived no more.
void SetRole(std::optional<Role> role, Column& column);

/// Whether a comparison or a `since` needs the very number in column `c`.
[[nodiscard]] bool NeedsNumber(const Schema& schema, size_t c);

/// Replaces the implied rules by those that follow from `applies_if`, `since` and comparisons.
void StateImpliedRules(Schema& schema);

/// A sign that no row can meet the rules, or that a column can never have a value. Finding every
/// contradiction is as hard as satisfiability, so the restore step reports the rest.
[[nodiscard]] std::optional<std::string> FindContradiction(const Schema& schema);

}  // namespace twofold
