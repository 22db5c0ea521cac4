#pragma once

#include <optional>
#include <string>
#include <vector>

#include "inspect/draft/profile.h"
#include "schema/schema.h"

namespace twofold {

/// The codes that a file of Stata, SPSS or SAS labels or calls missing. A draft lists them all, so
/// that it does not show which of them nobody has.
class Codebook {
 public:
  /// Nothing for a column whose cells can be drafted as they are. `missing` is the schema's.
  [[nodiscard]] static std::optional<Codebook> Of(const TableProfile& table, size_t position,
                                                  const std::vector<std::string>& missing);

  /// The column without those codes, as a table of its own.
  [[nodiscard]] const TableProfile& rest() const { return rest_; }
  /// Whether the column is a list of answers, and not a number with a few labels.
  [[nodiscard]] bool lists_values() const;
  /// Whether some of the codes are read as plain missing.
  [[nodiscard]] bool leaves_missing() const { return leaves_missing_; }

  /// Adds the codes to the `values` of `column`, which then follow the order of their codes.
  /// Returns a remark.
  std::string AddValues(Column& column) const;
  /// Makes the codes `special`, before the bins are chosen.
  void AddSpecial(Column& column) const;

 private:
  TableProfile rest_;
  std::vector<ValueLabel> entries_;
  /// Of those, the ones that have a label and are not missing.
  size_t answers_ = 0;
  bool leaves_missing_ = false;
};

}  // namespace twofold
