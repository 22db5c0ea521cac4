#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "output/tables/writer.h"
#include "twofold/monitor.h"

namespace twofold {

/// The codes, labels and kinds of missing that a column gets in a Stata or SPSS file. For a
/// protected column they follow from the schema and from what the input declares.
///
/// The missing codes of another package become tags. SPSS gets numbers for those later, from
/// StatVariable.
class StatCodebook {
 public:
  StatCodebook(const OutputColumn& output, Dialect dialect) : StatCodebook(output, dialect, true) {}
  /// For a data frame, which keeps the input's dialect and can hold any label.
  explicit StatCodebook(const OutputColumn& output)
      : StatCodebook(output, output.declared.dialect, false) {}

  /// Whether there are labels, and the package can hold them all.
  [[nodiscard]] bool labelled() const { return labelled_; }
  [[nodiscard]] const std::vector<ValueLabel>& entries() const { return entries_; }
  [[nodiscard]] const std::vector<MissingRange>& missing() const { return missing_; }
  /// What the package cannot hold, as the ends of sentences.
  [[nodiscard]] const std::vector<std::string>& losses() const { return losses_; }

  /// Warns if a value of the schema had no label in the input, so that its code in `output` is new.
  void WarnOfNewCodes(std::string_view output, Monitor& monitor) const;

  /// Null for a cell that is its own code.
  [[nodiscard]] const std::string* CodeOf(std::string_view cell) const;

  /// Takes note of a kept cell, which may be a missing code that the input does not list.
  void Meet(std::string_view cell);

 private:
  StatCodebook(const OutputColumn& output, Dialect dialect, bool in_file);

  [[nodiscard]] bool CanLabel(const ValueLabel& entry) const;
  /// Makes the input's `entry` one of this package.
  void Adopt(ValueLabel entry);
  [[nodiscard]] std::string FreeTag(const std::string& code);
  void MatchValues();
  void CodeOtherValues();
  void KeepMissingOutsideBins();
  void KeepWhatCanAppear();
  void Lose(const std::string& what);

  const Column& column_;
  const ColumnInfo& declared_;
  Dialect dialect_;
  bool labelled_ = false;
  std::vector<ValueLabel> entries_;
  std::vector<MissingRange> missing_;
  std::unordered_map<std::string, std::string> code_of_cell_;
  std::unordered_set<std::string> tags_;
  std::vector<std::string> losses_;
  bool has_new_codes_ = false;
};

}  // namespace twofold
