#pragma once

#include "output/public_page/page_words.h"

namespace twofold {

/// The grade of every column and pair of a receipt, and what the grades mean.
[[nodiscard]] Html GradeMap(const PageWords& say);

/// The same for one protected column, in words.
[[nodiscard]] Html GradesOfColumn(const PageWords& say, const Json& column);

}  // namespace twofold
