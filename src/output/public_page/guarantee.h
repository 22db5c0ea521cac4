#pragma once

#include "output/public_page/page_words.h"

namespace twofold {

// A receipt's guarantee, for a reader who does not know differential privacy.

/// From here on the odds may grow by more than 20,000.
inline constexpr double kWeakEpsilon = 10;

/// What an ε lets somebody learn of one person. It uses nothing of the receipt.
[[nodiscard]] std::string ExplainEpsilon(const PageWords& say, double epsilon);

/// In one sentence, with whatever it leaves out.
[[nodiscard]] Html StateGuarantee(const PageWords& say);

/// In full.
[[nodiscard]] Html ExplainGuarantee(const PageWords& say);

/// Whether each row was restored from answers of its own person.
[[nodiscard]] bool RowsComeFromPeople(const Json& receipt);

}  // namespace twofold
