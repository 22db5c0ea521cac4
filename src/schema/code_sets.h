#pragma once

#include <optional>
#include <vector>

#include "schema/schema.h"

namespace twofold {

// Sets of codes are ascending lists.

[[nodiscard]] std::vector<Code> CommonCodes(const std::vector<Code>& a, const std::vector<Code>& b);
/// The codes below `size` that are not among `codes`.
[[nodiscard]] std::vector<Code> OtherCodes(const std::vector<Code>& codes, size_t size);

/// Adds a condition to `terms`, which stay in the order of the columns and name none twice. Returns
/// whether its column has a code left.
bool Narrow(std::vector<ColumnCodes>& terms, const ColumnCodes& term);

/// So many of a column's units, on the scale on which columns are compared.
[[nodiscard]] double ValueOfUnits(int64_t units, const Column& column);

/// The numbers that a released cell with some code can have, on that scale.
struct NumberSpan {
  double least = 0;
  double most = 0;
};

/// Nothing for missing, a special code, or a value that is no number.
[[nodiscard]] std::optional<NumberSpan> SpanOf(const Column& column, size_t code);
[[nodiscard]] bool HasNumbers(const Column& column);

}  // namespace twofold
