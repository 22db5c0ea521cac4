#pragma once

#include <string>

#include "base/json_fwd.h"

namespace twofold {

/// The values of an evaluation's `columns` that the release lost, halved or doubled, worst first.
/// A change that a second sample could well show is left out.
[[nodiscard]] Json ChangedValues(const Json& columns);

/// `"Widowed" in "marital" was halved, from 993 rows to 410`.
[[nodiscard]] std::string DescribeChange(const Json& changed);

}  // namespace twofold
