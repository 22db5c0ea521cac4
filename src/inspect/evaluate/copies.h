#pragma once

#include <optional>
#include <string>
#include <vector>

#include "inspect/evaluate/coded_table.h"
#include "twofold/monitor.h"

namespace twofold {

/// Says how the protected cells of `released` copy those of `original`, if they do: in the same
/// places, or row for row in another order. Equal counts alone are no sign in a release that is
/// `vouched` for by a receipt, since little noise can give them. The result completes "it …".
[[nodiscard]] std::optional<std::string> DescribeCopying(const CodedTable& original,
                                                         const CodedTable& released,
                                                         const std::vector<bool>& is_protected,
                                                         bool vouched, Monitor& monitor);

}  // namespace twofold
