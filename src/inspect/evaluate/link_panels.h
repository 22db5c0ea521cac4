#pragma once

#include <string>
#include <vector>

#include "base/json_fwd.h"
#include "output/pages/plain_text.h"

namespace twofold {

/// A titled table of text whose first row is its head, whose first column is a name, and whose
/// others are numbers. One without a title continues the one before it.
struct LinkPanel {
  std::string title;
  TextRows rows;
};

/// What an evaluation says of each table and link. Nothing for one table.
[[nodiscard]] std::vector<LinkPanel> LinkPanels(const Json& evaluation);

}  // namespace twofold
