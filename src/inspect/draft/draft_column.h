#pragma once

#include <optional>
#include <string>
#include <vector>

#include "inspect/draft/profile.h"
#include "schema/schema.h"

namespace twofold {

/// Completes `column`, which has its name, from the table's column at `position`, and returns a
/// remark for the reviewer. `given` is the role that a flag gave it. With none, a column that looks
/// like an identifier or free text is dropped, with a note to `monitor`.
std::string DraftColumn(const TableProfile& table, size_t position,
                        const std::vector<std::string>& missing, std::optional<Role> given,
                        Column& column, Monitor& monitor);

}  // namespace twofold
