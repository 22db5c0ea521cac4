#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/json_fwd.h"

namespace twofold {

/// Judges an evaluation of one table or of linked ones, from its figures, `columns` and `pairs`. It
/// grades those, and adds what the report says in words. `copying` is from DescribeCopying, and
/// `receipt` may be null.
void AddFindings(const std::optional<std::string>& copying, const Json* receipt, Json& evaluation,
                 std::vector<std::string>& notes);

}  // namespace twofold
