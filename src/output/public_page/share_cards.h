#pragma once

#include "output/public_page/page_words.h"
#include "output/public_page/table_counts.h"
#include "steps/tally/tally.h"

namespace twofold {

/// A card for each protected column, with the published table's own shares. Their intervals come
/// from the tally's column of the same name.
[[nodiscard]] Html ShareCards(const PageWords& say, const Tally& tally, const TableCounts& counts);

}  // namespace twofold
