#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "input/text/header.h"
#include "schema/schema.h"

namespace twofold {

// What a row near the top of a table says about being a title, a header or a person.

/// Whether the text is a usual spelling of a missing value.
[[nodiscard]] bool IsPlaceholder(std::string_view cell);
/// Whether the text is a number or a date, in any notation.
[[nodiscard]] bool IsQuantity(std::string_view cell);
/// The trimmed cell at `place`; empty beyond the row's end.
[[nodiscard]] std::string_view CellAt(const SampleRow& row, size_t place);
/// The number of cells that are not blank.
[[nodiscard]] size_t Filled(const SampleRow& row);
/// The number of cells up to the last that is not blank.
[[nodiscard]] size_t Extent(const SampleRow& row);
/// Whether the row begins with # or //.
[[nodiscard]] bool IsComment(const SampleRow& row);
/// The commonest number of cells in rows that are neither blank nor comments; the larger on a tie.
[[nodiscard]] size_t UsualLength(std::span<const SampleRow> rows);

/// How a row compares with the rows below it, column by column.
struct Likeness {
  /// Cells that recur below, or are numbers, dates or addresses above more of the same.
  size_t alike = 0;
  /// Cells that are absent from a column of a few recurring values. Text above numbers counts
  /// twice.
  size_t unlike = 0;
  /// Cells that are text or a lone dash above nothing but numbers, as units are.
  size_t units = 0;

  /// In doubt, a row is a person: refusing a header costs less than publishing somebody.
  [[nodiscard]] bool like_person() const { return alike > 0 && 2 * alike >= unlike; }
  [[nodiscard]] bool like_header() const { return unlike > 2 * alike; }
};

/// Whether the row is a word such as "Total" followed by numbers alone.
[[nodiscard]] bool IsTotal(const SampleRow& row);

[[nodiscard]] Likeness Compare(const SampleRow& row, std::span<const SampleRow> below);

/// How many of the schema's column names the row holds, in any order and letter case.
[[nodiscard]] size_t CountNames(const SampleRow& row, const Schema& schema);

}  // namespace twofold
