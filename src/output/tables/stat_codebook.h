#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "formats/table_writer.h"
#include "twofold/monitor.h"

namespace twofold {

/// The codes, labels and kinds of missing that a column gets in a Stata or SPSS file. For a
/// protected column they follow from the schema alone, and a kept one has those of the input.
///
/// The missing codes of another package become tags. SPSS gets numbers for those later, from
/// StatVariable.
class StatCodebook {
 public:
  /// `timed` says that a protected column's values are stored as dates or times.
  StatCodebook(const OutputColumn& output, Dialect dialect, bool timed);
  /// For a data frame, which keeps the codebook's own dialect and can hold any label.
  explicit StatCodebook(const OutputColumn& output);

  [[nodiscard]] Dialect dialect() const { return dialect_; }
  /// Whether the codes are text.
  [[nodiscard]] bool texts() const;
  /// Whether there are labels, and the package can hold them all.
  [[nodiscard]] bool labelled() const { return labelled_; }
  [[nodiscard]] const std::vector<ValueLabel>& entries() const { return entries_; }
  [[nodiscard]] const std::vector<MissingRange>& missing() const { return missing_; }
  /// What the package cannot hold, as the ends of sentences.
  [[nodiscard]] const std::vector<std::string>& losses() const { return losses_; }

  /// Null for a cell that is its own code.
  [[nodiscard]] const std::string* CodeOf(std::string_view cell) const;

  /// Takes note of a kept cell, which may be a missing code that the input does not list.
  void Meet(std::string_view cell);

 private:
  void Build(bool in_file);

  [[nodiscard]] bool CanLabel(const ValueLabel& entry) const;
  /// Makes a declared `entry` one of this package.
  void Adopt(ValueLabel entry);
  [[nodiscard]] std::string FreeTag(const std::string& code);
  void KeepMissingOutsideBins();
  void FitMissingToSpss();
  void CodePlainMissing();
  void Lose(const std::string& what);

  const Column& column_;
  /// The codebook as the schema or the input has it.
  ColumnInfo declared_;
  Dialect dialect_;
  bool labelled_ = false;
  std::vector<ValueLabel> entries_;
  std::vector<MissingRange> missing_;
  std::unordered_map<std::string, std::string> code_of_cell_;
  std::unordered_set<std::string> tags_;
  std::vector<std::string> losses_;
};

/// Tells the steward if protected columns lose the codebook of the input in `output`, because the
/// schema does not repeat it.
void NoteNewCodes(const OutputLayout& layout, std::string_view output, Monitor& monitor);

}  // namespace twofold
