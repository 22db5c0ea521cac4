#pragma once

#include "output/public_page/page_words.h"

namespace twofold {

/// A paragraph on how the release was made, which a researcher can cite, and what identifies it.
[[nodiscard]] Html ExplainMethod(const PageWords& say);

}  // namespace twofold
