#pragma once

#include <string>

#include "base/json_fwd.h"
#include "language/language.h"
#include "output/public_page/example_code.h"
#include "output/public_page/table_counts.h"
#include "steps/tally/tally.h"

namespace twofold {

/// A self-contained web page to publish with a release: what it is, its guarantee, what it can be
/// used for, and its shares. All that it is made from is public, so the page is.
[[nodiscard]] std::string PublicPage(const Json& receipt, const Tally& tally,
                                     const TableCounts& counts, const PublishedFiles& files,
                                     const Language& language);

}  // namespace twofold
