#pragma once

#include <string>
#include <vector>

#include "base/json_fwd.h"

namespace twofold {

/// Judges an evaluation of one table or of linked ones, from its figures, `columns` and `pairs`. It
/// gives each protected column its `judgement`, and adds `conclusion`, `verdict` and
/// `worst_columns`.
void AddFindings(Json& evaluation, std::vector<std::string>& notes);

}  // namespace twofold
