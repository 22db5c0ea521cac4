#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/json_fwd.h"
#include "steps/tally/tally.h"

namespace twofold {

/// What `twofold estimate --json` prints: the shares of the one or two columns named in `by`, with
/// 95% intervals. Columns that nobody answered together are an input error.
[[nodiscard]] Json EstimateShares(const Tally& tally, const std::vector<std::string>& by);

/// The same as a table for people.
[[nodiscard]] std::string EstimateText(const Json& estimate);

/// The errors to expect in each protected column's shares when `rows` people answer, and the grades
/// of columns and pairs.
[[nodiscard]] Json Forecast(const Plan& plan, uint64_t rows);

/// The same as a table for people.
[[nodiscard]] std::string ForecastText(const Json& forecast, std::string_view unit);

}  // namespace twofold
