#pragma once

#include "output/public_page/example_code.h"
#include "output/public_page/page_words.h"

namespace twofold {

/// What a release can and cannot be used for. It follows the receipt's grades and lost values.
[[nodiscard]] Html StateUses(const PageWords& say);

/// What to beware of in an analysis, and how to get an interval for any statistic.
[[nodiscard]] Html ExplainAnalysis(const PageWords& say, const PublishedFiles& files);

}  // namespace twofold
