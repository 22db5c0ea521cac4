#pragma once

#include <optional>
#include <vector>

#include "base/json_fwd.h"
#include "privacy/mechanism/strategy.h"

// The parts that stored tallies and models share. A reader throws a JSON exception for anything
// that does not fit the schema, which ReadStored turns into an input error.

namespace twofold {

/// Throws such an exception unless `holds`.
void RequireSound(bool holds);

/// Up to three ascending places of columns that have codes, whose table is not too large to hold.
[[nodiscard]] std::vector<size_t> ColumnsFromJson(const Json& json, const Schema& schema);

[[nodiscard]] Json StrategyToJson(const Strategy& strategy);
/// That of a stored file, or the plain one for a file from before version 2.0, which names none.
[[nodiscard]] Strategy StrategyOfStored(const Json& stored, const Plan& plan);

}  // namespace twofold
