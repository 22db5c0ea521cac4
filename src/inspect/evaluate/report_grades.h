#pragma once

#include "base/json_fwd.h"
#include "output/pages/html.h"

namespace twofold {

/// The sections of the private report that grade its columns and pairs.
[[nodiscard]] Html ReportGrades(const Json& evaluation);

/// "rough, with an error of 7.5%; resampled 1.0%, shuffled 9.1%. The public page says reliable."
[[nodiscard]] std::string DescribeGrade(const Json& graded);

}  // namespace twofold
