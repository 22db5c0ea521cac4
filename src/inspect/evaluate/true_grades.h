#pragma once

#include <string>

#include "base/json_fwd.h"

namespace twofold {

/// Grades the `columns` and `pairs` of an evaluation by their true errors, on the scale of a
/// receipt. Each gets its `grade`, and a column of numbers its `numbers_grade`. With a `receipt`,
/// each also gets the `public_grade` that it has there, and `too_kind` lists those that are better
/// than the truth. The evaluation has its `changed_values` already.
void AddTrueGrades(const Json* receipt, Json& evaluation);

/// The error that grades a column or a pair. For a child table's column, that is the larger one of
/// counting rows and of counting people.
[[nodiscard]] double GradedError(const Json& graded);

/// The place of the worse of its grades among kGrades.
[[nodiscard]] size_t WorstRank(const Json& graded);

/// `"age"` for a column, and `"age" × "job"` for a pair.
[[nodiscard]] std::string QuotedName(const Json& graded);

}  // namespace twofold
