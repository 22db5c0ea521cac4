#pragma once

#include <readstat.h>

#include <cmath>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "formats/table_writer.h"
#include "formats/typed/stat_times.h"
#include "output/tables/stat_codebook.h"

namespace twofold {

/// How one column is stored in a Stata or SPSS file. It is chosen to fit the schema's values for a
/// protected column, and the cells for a kept one.
class StatVariable {
 public:
  StatVariable(const OutputColumn& output, Dialect dialect);

  /// Widens the type to hold a kept cell.
  void Fit(std::string_view cell);

  // Call these once every kept cell has been fitted.

  /// What the package cannot hold of the column, as the ends of sentences.
  [[nodiscard]] std::vector<std::string> Losses() const;
  readstat_variable_t* Declare(readstat_writer_t* writer, const std::string& name);
  [[nodiscard]] readstat_error_t Insert(readstat_writer_t* writer, std::string_view cell) const;

 private:
  /// Whether codes are stored as the codebook has them, so that it holds.
  [[nodiscard]] bool coded() const;
  /// The number that stores a cell which is its own code.
  [[nodiscard]] std::optional<double> NumberOf(std::string_view cell) const;
  void FitCode(const std::string& code);
  void FitNumber(std::optional<double> number, std::string_view spelling);
  /// The number that stores a code. In SPSS, a tag becomes one above all others.
  [[nodiscard]] std::optional<double> NumberOfCode(const std::string& code) const;
  [[nodiscard]] std::string_view TextOf(std::string_view cell) const;
  [[nodiscard]] readstat_type_t Type() const;
  [[nodiscard]] std::string Format() const;
  void DeclareLabels(readstat_writer_t* writer, const std::string& name);
  void DeclareMissing();

  const OutputColumn& output_;
  Dialect dialect_;
  Storage storage_;
  TimeUnit unit_;
  StatCodebook codebook_;

  // What the cells seen so far need.
  bool numeric_ = true;
  bool whole_ = true;
  double low_ = HUGE_VAL;
  double high_ = -HUGE_VAL;
  size_t code_width_ = 1;
  size_t text_width_ = 1;
  size_t digits_ = 0;
  std::set<std::string> tags_;

  readstat_variable_t* variable_ = nullptr;
};

}  // namespace twofold
