#pragma once

#include <string>
#include <vector>

#include "formats/table_info.h"

namespace twofold {

/// Distinct names that Stata or SPSS accepts. A name that is allowed stays as it is; in the others,
/// underscores stand in for what is not.
[[nodiscard]] std::vector<std::string> VariableNames(const std::vector<std::string>& names,
                                                     Dialect dialect);

}  // namespace twofold
