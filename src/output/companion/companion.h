#pragma once

#include <string>

#include "base/json_fwd.h"
#include "steps/tally/tally.h"

namespace twofold {

/// A self-contained web page to publish with a release: its guarantee, its method, its shares with
/// intervals, and how to analyse it. Both arguments are public, and so the page is.
///
/// The shares are those of the receipt's `columns`. One gets its intervals from the tally's column
/// of the same name, which needs no crossings. For linked tables, the receipt names its `unit`.
[[nodiscard]] std::string CompanionPage(const Json& receipt, const Tally& tally);

}  // namespace twofold
