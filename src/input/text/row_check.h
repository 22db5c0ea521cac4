#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "input/text/header.h"
#include "schema/encoder.h"
#include "schema/schema.h"

namespace twofold {

/// Tells people from titles, headers and notes by the schema's encoders.
///
/// Under a declared schema a reader never leaves out a row that IsPerson. Any other row is left out
/// or refused, so no valid value decides how many people there are.
class RowCheck {
 public:
  /// Knows nobody as a person.
  RowCheck() = default;
  /// Matches the names of `header` to the columns of `schema`, which may be null.
  RowCheck(const Schema* schema, const Header& header);

  /// Whether every cell is valid, with either decimal mark and in any date order. A draft was made
  /// without the rows that looked like no person, so under one the row needs HasValues too.
  [[nodiscard]] bool IsPerson(const SampleRow& row) const;
  /// Whether every cell is valid, and one at least is neither missing nor `other`.
  [[nodiscard]] bool HasValues(const SampleRow& row) const;
  /// The number of `rows` up to the last person.
  [[nodiscard]] size_t ThroughLastPerson(std::span<const SampleRow> rows) const;
  /// Whether the header has every column that the schema does not drop.
  [[nodiscard]] bool complete() const { return complete_; }

 private:
  enum class Fit { kNone, kWithoutValues, kWithValues };
  struct Coded {
    size_t place = 0;
    /// Knows the values and missing, and not `other`.
    Encoder encoder;
    Encoder comma_encoder;
    size_t missing = 0;
    bool binned = false;
    bool nullable = false;
    bool has_other = false;
  };

  [[nodiscard]] Fit FitOf(const SampleRow& row) const;

  std::vector<size_t> places_;
  std::vector<Coded> coded_;
  bool declared_ = false;
  bool complete_ = true;
};

/// Whether a declared schema allows a person whose every cell is empty.
[[nodiscard]] bool AllowsBlankPerson(const Schema* schema);

/// Whether a row of `width` empty cells is a person. `schema` may be null.
[[nodiscard]] bool BlankIsPerson(const Schema* schema, size_t width);

}  // namespace twofold
