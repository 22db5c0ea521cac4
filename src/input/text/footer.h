#pragma once

#include <cstddef>
#include <span>

#include "input/text/header.h"
#include "schema/schema.h"

namespace twofold {

/// How many of a table's last rows FindFooter would like to see.
inline constexpr size_t kFooterRows = 32;

/// Whether a last row that reads "Total" and numbers would stand out from the first rows of the
/// table, and from the values of `schema`, which may be null.
[[nodiscard]] bool TotalsStandOut(std::span<const SampleRow> body, const Schema* schema);

/// The index of the first of the last `rows` that are not people, or their number if all are:
/// notes set apart by a blank row, comments, and with `totals` a row of totals. The table has
/// `width` columns.
[[nodiscard]] size_t FindFooter(std::span<const SampleRow> rows, size_t width, bool totals);

}  // namespace twofold
