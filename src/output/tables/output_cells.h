#pragma once

#include <string_view>

#include "formats/table_writer.h"

namespace twofold {

/// How a typed format stores a column. For a protected one this follows from the schema alone: a
/// category is stored as numbers or booleans when all of its values are spelled as such. A kept
/// one is stored as its input declared.
[[nodiscard]] Storage StorageOf(const OutputColumn& output);

/// A cell to write, which is empty for a null.
[[nodiscard]] inline std::string_view CellOf(const OutputLayout& layout, const OutputColumn& output,
                                             const OutputBlock& block, size_t row) {
  if (output.as_codes()) {
    const Code code = block.codes.columns[output.index][row];
    return code < output.column.values.size() ? output.column.values[code] : std::string_view();
  }
  const std::string_view cell = block.text[output.index][row];
  return output.column.is_protected() && cell == layout.missing ? std::string_view() : cell;
}

/// A column's level of measurement. SPSS guesses one from the cells, so that of a protected column
/// comes from the schema, or from the type that a frame's owner gave it.
[[nodiscard]] MeasureLevel MeasureOf(const OutputColumn& output);

}  // namespace twofold
