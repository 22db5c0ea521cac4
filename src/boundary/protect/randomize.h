#pragma once

#include "base/text_column.h"
#include "input/raw_batch.h"
#include "privacy/mechanism/plan.h"
#include "privacy/random/key.h"
#include "privacy/random/random.h"
#include "steps/reports/reports.h"

namespace twofold {

/// The privacy boundary. Consumes `raw`, because a second draw would spend the budget again.
/// The caller adds the kept cells.
[[nodiscard]] Reports Randomize(RawBatch raw, const Plan& plan, RandomStream& random);

/// The same for repeated waves. A person's questions and fold follow from (key, plan, id), and an
/// answer's noise from those, the question and its true value. So an unchanged value repeats its
/// report, and a changed one never meets the same random bits. `ids` must be unique.
[[nodiscard]] Reports RandomizeById(RawBatch raw, const Plan& plan, const Key& key,
                                    const TextColumn& ids);

}  // namespace twofold
