#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "base/json_fwd.h"
#include "steps/receipt/grade_scale.h"
#include "steps/receipt/released_tables.h"

namespace twofold {

// How far a release can be trusted for each column and pair. A grade follows from the noise of
// the measurements and the released table's distance from them, all of which is public.

/// Gives each protected column in `json["columns"]` its `grade` and `error_bound`, and adds
/// `pairs`. That list is in the order of the schema, and may leave columns out. Of `columns`, which
/// is indexed like the plan's schema, only shares and standard errors are used. A forecast has no
/// `misfits`.
void AddGrades(const Plan& plan, const Strategy& strategy, std::span<const ColumnModel> columns,
               uint64_t rows, const Misfits& misfits, Json& json);

/// Widens the `error_bound` of a column or pair for a table of only this `share` of the people.
void WidenBound(double share, Json& graded);

/// How many of a list of columns or pairs have each grade.
struct GradeCounts {
  size_t reliable = 0;
  size_t rough = 0;
  size_t not_measured = 0;

  explicit GradeCounts(const Json& graded);
  [[nodiscard]] size_t total() const { return reliable + rough + not_measured; }
  /// "10 reliable, 12 rough and 6 not measured", without the grades that nothing has.
  [[nodiscard]] std::string Text() const;
};

/// The first few of `pairs` that have this grade, in words. Empty if there is none.
[[nodiscard]] std::string NamePairs(const Json& pairs, std::string_view grade);

}  // namespace twofold
