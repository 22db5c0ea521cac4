#pragma once

#include <cstdint>
#include <map>

#include "base/json_fwd.h"
#include "schema/schema.h"

namespace twofold {

/// A histogram of the `rows` at each number, on which the edges of `column` can be moved. It has
/// round `stops`, each with the `rows` up to the next, the `edges` that lie among them, and the
/// `ticks` of its axis. Each of those has a `name`, and is `at` a place from 0 to 1. Far tails are
/// left out.
[[nodiscard]] Json BinChart(const std::map<int64_t, double>& rows, const Column& column);

}  // namespace twofold
