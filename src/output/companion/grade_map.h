#pragma once

#include <string>

#include "base/json_fwd.h"
#include "output/pages/html.h"

namespace twofold {

/// The grade of every column and pair of a receipt at a glance, and what the grades mean.
[[nodiscard]] Html GradeMap(const Json& receipt);

/// The same for one protected column, in words.
[[nodiscard]] Html GradesOfColumn(const Json& receipt, const Json& column);

}  // namespace twofold
