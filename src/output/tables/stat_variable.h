#pragma once

#include <readstat.h>

#include <cmath>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "output/tables/writer.h"

namespace twofold {

/// How one column is stored in a Stata or SPSS file. It is chosen to fit the schema's values for a
/// protected column, and the cells for a kept one.
class StatVariable {
 public:
  StatVariable(const OutputColumn& output, Dialect dialect);

  /// Whether a value of the schema had no label in the input, so that its code is a new one.
  [[nodiscard]] bool has_new_codes() const { return has_new_codes_; }

  /// Widens the type to hold a kept cell.
  void Fit(std::string_view cell);

  /// Call once every kept cell has been fitted.
  void Declare(readstat_writer_t* writer, const std::string& name);
  [[nodiscard]] readstat_error_t Insert(readstat_writer_t* writer, std::string_view cell) const;

 private:
  void UseLabels();
  void ChooseProtectedCodes();
  void ChooseProtectedMissing();
  void FitCode(const std::string& code);
  [[nodiscard]] std::string CodeOf(std::string_view cell) const;
  [[nodiscard]] readstat_type_t Type() const;
  [[nodiscard]] std::string Format() const;
  void DeclareLabels(readstat_writer_t* writer, const std::string& name);
  void DeclareMissing();

  const OutputColumn& output_;
  Dialect dialect_;
  Storage storage_;
  std::vector<ValueLabel> labels_;
  std::vector<MissingRange> missing_;
  std::unordered_map<std::string, std::string> code_of_cell_;
  bool has_new_codes_ = false;

  // What the codes seen so far need.
  bool numeric_ = true;
  bool whole_ = true;
  double low_ = HUGE_VAL;
  double high_ = -HUGE_VAL;
  size_t width_ = 1;
  size_t digits_ = 0;

  readstat_variable_t* variable_ = nullptr;
};

}  // namespace twofold
