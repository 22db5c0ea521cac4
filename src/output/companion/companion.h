#pragma once

#include <string>

#include "base/json_fwd.h"
#include "steps/tally/tally.h"

namespace twofold {

/// A self-contained web page to publish with a release: what it measured, how to analyse it, its
/// guarantee and its shares. `file` names the table, or is empty. All three are public, so the page
/// is.
///
/// The shares are those of the receipt's `columns`. One gets its intervals from the tally's column
/// of the same name, which needs no crossings. For linked tables, the receipt names its `unit`.
[[nodiscard]] std::string CompanionPage(const Json& receipt, const Tally& tally,
                                        std::string_view file);

}  // namespace twofold
