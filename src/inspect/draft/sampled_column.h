#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "formats/table_info.h"
#include "inspect/draft/row_sample.h"
#include "schema/schema.h"
#include "twofold/monitor.h"

namespace twofold {

/// A drafted column in the rows of a sample.
struct SampledColumn {
  /// Its place in the draft.
  size_t index = 0;
  Column* column = nullptr;
  std::vector<Code> codes;
  /// For a column with bins, the number in each row that has one.
  std::vector<std::optional<int64_t>> units;

  [[nodiscard]] bool IsMissing(size_t row) const { return codes[row] == column->present(); }
};

/// The protected columns of `schema` that can be compared row by row. It has the columns of
/// `table`, in their order. The result points into `schema`.
[[nodiscard]] std::vector<SampledColumn> SampleColumns(const RowSample& sample,
                                                       const TableInfo& table, Schema& schema,
                                                       Monitor& monitor);

}  // namespace twofold
