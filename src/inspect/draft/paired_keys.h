#pragma once

#include <optional>
#include <string>
#include <vector>

#include "input/linked/linked_tables.h"
#include "twofold/monitor.h"

namespace twofold {

/// Finds keys of two columns, such as a patient and the number of their stay, among `tables` that
/// have their guessed links of one column. Another table points to such a key if it has both
/// columns under the same names, most of its rows fill them, and all that do name a row there.
void AddPairedKeys(const LinkedInput& input, const std::optional<std::string>& unit,
                   std::vector<DatabaseTable>& tables, Monitor& monitor);

}  // namespace twofold
