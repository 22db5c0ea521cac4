#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "schema/encoder.h"
#include "schema/schema.h"

namespace twofold {

/// Column `c` on the scale of its cells. If it has `since`, that is without it, and with the bins
/// of the column that the counting starts from.
[[nodiscard]] Column WithoutSince(const Schema& schema, size_t c);

/// The cell that lies `difference` after `start`. A time of day runs on past midnight.
[[nodiscard]] int64_t AddDifference(int64_t start, int64_t difference, const Column& column);

/// Finds the bin of a column with `since`, from two cells of one person. Safe to share between
/// threads.
class SinceEncoder {
 public:
  SinceEncoder(const Schema& schema, size_t c, const Notation& notation,
               const Notation& start_notation);

  /// `cell` is a number or date, as the column's own Encoder tells. Without one in `start` the
  /// result is missing, or nothing if the column does not allow that.
  [[nodiscard]] std::optional<Code> Encode(std::string_view cell, std::string_view start) const;

  /// Why there is no code and what to do about it, without showing a cell.
  [[nodiscard]] Phrase Explain(std::string_view start, std::string_view schema_source) const;

 private:
  Column column_;
  Column start_column_;
  Encoder differences_;
  Encoder cells_;
  Encoder starts_;
};

}  // namespace twofold
