#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/scalar.h"
#include "core/schema.h"

namespace twofold {

/// Turns one column's cells into codes. Safe to share between threads.
///
/// A cell matches a value after trimming and Unicode normalization, and in any letter case where
/// that is unambiguous.
class Encoder {
 public:
  /// `column` has values or bins; `missing` is the schema's spellings of missing.
  Encoder(const Column& column, const std::vector<std::string>& missing, Notation notation = {});

  /// The code of a cell, or nothing when the column has no place for it. `cell` must be followed
  /// by `kPadding` readable bytes, as cells of a CellBlock or a TextColumn are.
  [[nodiscard]] std::optional<Code> EncodePadded(std::string_view cell) const;

  /// The same for any text.
  [[nodiscard]] std::optional<Code> Encode(std::string_view cell) const;

  /// Why a cell has no code and what to do about it, without showing the cell.
  [[nodiscard]] std::string Explain(std::string_view cell, std::string_view schema_source) const;
};

}  // namespace twofold
