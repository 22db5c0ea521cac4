#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "schema/schema.h"

namespace twofold {

/// Every text that a column declares: values, merged and special ones, and its own for missing.
[[nodiscard]] std::vector<std::string> DeclaredSpellings(const Column& column);

/// What a program that guesses types would make of trimmed `text`, in one spelling: a number, a
/// Boolean or a date. So "01" and "1.0" give "1", and "T" gives "true". Nothing if it stays text.
[[nodiscard]] std::optional<std::string> TypedReading(std::string_view text);

/// The number or date that a declared spelling is, if the column's units hold it exactly.
[[nodiscard]] std::optional<int64_t> ExactUnits(std::string_view spelling, const Column& column);

/// The numbers that would be read as a special code or as missing, ascending. None is drawn.
[[nodiscard]] std::vector<int64_t> ReservedUnits(const Column& column,
                                                 std::span<const std::string> missing);

/// `schema` without the `merge` of any column that is not kept. Those spellings are people's true
/// cells, so only a plan that turns cells into codes may hold them.
[[nodiscard]] Schema WithoutMerged(Schema schema);

/// A column as the release has it. One with bands is a category with the same codes, and a derived
/// one counts as protected. One with `since` has the bins of the column that it is counted from.
[[nodiscard]] Column AsPublished(const Schema& schema, size_t c);

}  // namespace twofold
