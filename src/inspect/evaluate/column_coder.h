#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "inspect/evaluate/coded_table.h"
#include "schema/encoder.h"
#include "schema/scalar.h"
#include "schema/schema.h"

namespace twofold {

/// Gives the cells of one column the same codes in the original and in the release.
class ColumnCoder {
 public:
  /// If `open`, or if the column declares no values, a cell that has no code gets a new one.
  ColumnCoder(const Column& column, const std::vector<std::string>& missing, bool open);

  /// Sets how the cells that follow spell numbers and dates: as `usual`, or failing that `other`.
  void Expect(const Notation& usual, const Notation& other);

  /// The cells that follow are spelled as `column` says. It has the same codes as the first one.
  void Respell(const Column& column) { spelled_ = column; }

  /// `cell` is padded, as those of a CellBlock are.
  [[nodiscard]] std::optional<uint32_t> Encode(std::string_view cell);
  [[nodiscard]] Phrase Explain(std::string_view cell, std::string_view schema_source) const;

  /// The value of a cell that has `code`, in a column of integers or decimals.
  [[nodiscard]] std::optional<double> Number(std::string_view cell, uint32_t code) const;
  /// The value of a cell in a column of weights; 0 if it holds none.
  [[nodiscard]] double Weight(std::string_view cell);

  /// Puts the new codes in the order of their text, and returns the label of every code.
  [[nodiscard]] std::vector<std::string> Finish(CodedColumn& original, CodedColumn& released);

 private:
  Column column_;
  std::optional<Column> spelled_;
  std::vector<std::string> missing_;
  bool open_;
  /// The units in 1.
  double scale_;
  /// Empty for a column that declares no values.
  std::vector<Encoder> encoders_;
  std::vector<Notation> notations_;
  std::map<std::string, uint32_t> added_;
};

}  // namespace twofold
