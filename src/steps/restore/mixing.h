#pragma once

#include "steps/restore/mixture.h"

namespace twofold {

/// Writes each person's chances of a column's values, a padded list each: the chances in each
/// class, weighed by the person's masses in `classes`. Both arrays have room for PaddedRows(rows)
/// people.
void MixChances(const Mixture& tables, size_t column, const float* classes, size_t rows,
                float* chances);

}  // namespace twofold
