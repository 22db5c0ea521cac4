#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace twofold {

struct ColumnProfile;

/// Whether a trimmed cell is a usual spelling of missing, such as "", "NA" or "?".
[[nodiscard]] bool IsBlank(std::string_view cell);

/// A schema's `missing`, as it matches trimmed cells.
class MissingSpellings {
 public:
  MissingSpellings(const std::vector<std::string>& spellings, char decimal);

  [[nodiscard]] bool Has(std::string_view cell) const;
  /// Whether it has the cell, or a draft may yet add it.
  [[nodiscard]] bool MayHave(std::string_view cell) const { return IsBlank(cell) || Has(cell); }
  /// Whether it has any cell of a column.
  [[nodiscard]] bool OccurIn(const ColumnProfile& column) const;

 private:
  std::vector<std::string> texts_;
  std::vector<std::string> numbers_;
  char decimal_;
};

/// The `missing` of a draft: the spellings `given`, or else the one that the columns use most. A
/// release writes only one, so the other spellings stay values, which keeps each as it was.
[[nodiscard]] std::vector<std::string> ChooseMissing(
    const std::vector<const ColumnProfile*>& columns, const std::vector<std::string>& given);

}  // namespace twofold
