#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "inspect/draft/profile.h"
#include "schema/schema.h"

namespace twofold {

/// A drafted column in the rows of the profile's sample.
struct SampledColumn {
  /// Its place in the draft.
  size_t index = 0;
  Column* column = nullptr;
  std::vector<Code> codes;
  /// For a column with bins, the number in each row that has one.
  std::vector<std::optional<int64_t>> units;

  [[nodiscard]] bool IsMissing(size_t row) const { return codes[row] == column->present(); }
};

/// The protected columns of `schema` that can be compared row by row. `profiles` is indexed like
/// its columns. The result points into `schema`.
[[nodiscard]] std::vector<SampledColumn> SampleColumns(
    const std::vector<const ColumnProfile*>& profiles, const Notation& notation, Schema& schema,
    Monitor& monitor);

}  // namespace twofold
