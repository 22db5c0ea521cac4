// The half of StatVariable that speaks to ReadStat.

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/fail.h"
#include "formats/typed/stat_codes.h"
#include "output/tables/output_cells.h"
#include "output/tables/stat_variable.h"

namespace twofold {

readstat_type_t StatVariable::Type() const {
  if (!numeric_) return READSTAT_TYPE_STRING;
  if (dialect_ == Dialect::kSpss) return READSTAT_TYPE_DOUBLE;
  if (!output_.column.is_protected() && output_.declared.dialect == Dialect::kStata) {
    if (output_.declared.type == "float") return READSTAT_TYPE_FLOAT;
    if (output_.declared.type == "double") return READSTAT_TYPE_DOUBLE;
  }
  const double size = std::max(-low_, high_);
  if (!whole_ || size > kMaxStataLong) return READSTAT_TYPE_DOUBLE;
  if (size > kMaxStataInt) return READSTAT_TYPE_INT32;
  return size > kMaxStataByte ? READSTAT_TYPE_INT16 : READSTAT_TYPE_INT8;
}

std::string StatVariable::Format() const {
  const bool stata = dialect_ == Dialect::kStata;
  if (!numeric_) return stata ? fmt::format("%{}s", std::max<size_t>(text_width_, 9)) : "";
  const ColumnInfo& declared = output_.declared;
  if (declared.dialect == dialect_) {
    // The width of a plain number's format was fitted to the cells. That of a time was not.
    const TimeUnit input = TimeUnitOf(declared);
    const bool counted = unit_ == TimeUnit::kNone && input >= TimeUnit::kTime &&
                         (output_.column.binned() || storage_ != Storage::kText);
    const bool same = unit_ != TimeUnit::kNone && unit_ == input;
    if (!output_.column.is_protected() || counted || same) return declared.format;
  }
  if (unit_ == TimeUnit::kDate) return stata ? "%td" : "SDATE10";
  if (unit_ == TimeUnit::kTimestamp) return stata ? "%tc" : "DATETIME20";
  if (unit_ == TimeUnit::kTime) return stata ? "%tcHH:MM:SS" : "TIME8";
  if (unit_ == TimeUnit::kMonth) return stata ? "%tm" : "MOYR8";
  const size_t digits = std::min<size_t>(digits_, 15);
  size_t width = std::clamp<size_t>(code_width_, digits + 3, 40);
  if (!stata) {
    const double highest = tags_.empty() ? 0 : NumberOfCode(*tags_.begin()).value_or(0);
    width = std::max(width, fmt::formatted_size("{:.{}f}", highest, digits));
    return fmt::format("F{}.{}", width, digits);
  }
  for (const ValueLabel& entry : codebook_.entries()) width = std::max(width, entry.label.size());
  return fmt::format("%{}.0g", std::clamp<size_t>(width + 1, 8, 48));
}

readstat_variable_t* StatVariable::Declare(readstat_writer_t* writer, const std::string& name) {
  const size_t width = numeric_ ? 0 : coded() ? code_width_ : text_width_;
  const size_t max_width = dialect_ == Dialect::kStata ? 2045 : 32'767;
  if (width > max_width) {
    FailInput(
        "column \"{}\" holds text of more than {} bytes, the most that twofold writes for {}.\n"
        "Drop the column, or write another format.",
        output_.column.name, max_width, PackageName(dialect_));
  }
  variable_ = readstat_add_variable(writer, name.c_str(), Type(), width);
  const Column& column = output_.column;
  const std::string& described = column.label.empty() ? output_.declared.label : column.label;
  const std::string& label = name == column.name ? described : column.name;
  readstat_variable_set_label(variable_, AsVariableLabel(label).c_str());
  readstat_variable_set_format(variable_, Format().c_str());
  if (const MeasureLevel measure = MeasureOf(output_); numeric_ || measure != MeasureLevel::kScale)
    readstat_variable_set_measure(variable_, static_cast<readstat_measure_t>(measure));
  if (coded()) DeclareLabels(writer, name);
  if (coded() && dialect_ == Dialect::kSpss) DeclareMissing();
  return variable_;
}

void StatVariable::DeclareLabels(readstat_writer_t* writer, const std::string& name) {
  const bool stata = dialect_ == Dialect::kStata;
  readstat_label_set_t* set = nullptr;
  for (const auto& [code, label, cell] : codebook_.entries()) {
    if (label.empty()) continue;
    if (set == nullptr) {
      set = readstat_add_label_set(writer, stata ? READSTAT_TYPE_INT32 : Type(), name.c_str());
      readstat_variable_set_label_set(variable_, set);
    }
    if (!numeric_) {
      readstat_label_string_value(set, code.c_str(), label.c_str());
    } else if (stata && IsTag(code)) {
      readstat_label_tagged_value(set, code[1], label.c_str());
    } else if (const auto number = NumberOfCode(code)) {
      readstat_label_double_value(set, *number, label.c_str());
    }
  }
}

void StatVariable::DeclareMissing() {
  // ReadStat keeps the pointers, so the strings must last as long as this object does.
  for (const auto& [low, high] : codebook_.missing()) {
    if (!numeric_) {
      readstat_variable_add_missing_string_value(variable_, low.c_str());
    } else {
      // SPSS has no infinity. Every version takes these two for LO and HI.
      const double highest = std::numeric_limits<double>::max();
      const double lowest = std::nextafter(-highest, 0.0);
      readstat_variable_add_missing_double_range(
          variable_, std::max(ReadReal(low).value_or(lowest), lowest),
          std::min(ReadReal(high).value_or(highest), highest));
    }
  }
  if (tags_.size() > 3) {
    readstat_variable_add_missing_double_range(variable_, NumberOfCode(".a").value_or(0),
                                               NumberOfCode("._").value_or(0));
    return;
  }
  for (const std::string& tag : tags_) {
    readstat_variable_add_missing_double_value(variable_, NumberOfCode(tag).value_or(0));
  }
}

readstat_error_t StatVariable::Insert(readstat_writer_t* writer, std::string_view cell) const {
  if (!numeric_) {
    return readstat_insert_string_value(writer, variable_, std::string(TextOf(cell)).c_str());
  }
  const std::string* code = coded() ? codebook_.CodeOf(cell) : nullptr;
  if (code != nullptr && dialect_ == Dialect::kStata && IsTag(*code)) {
    return readstat_insert_tagged_missing_value(writer, variable_, (*code)[1]);
  }
  // Fit has checked that nothing is lost.
  const std::optional<double> number = code != nullptr            ? NumberOfCode(*code)
                                       : unit_ != TimeUnit::kNone ? NumberOf(cell)
                                                                  : ReadReal(cell);
  if (!number) return readstat_insert_missing_value(writer, variable_);
  switch (readstat_variable_get_type(variable_)) {
    case READSTAT_TYPE_INT8:
      return readstat_insert_int8_value(writer, variable_, static_cast<int8_t>(*number));
    case READSTAT_TYPE_INT16:
      return readstat_insert_int16_value(writer, variable_, static_cast<int16_t>(*number));
    case READSTAT_TYPE_INT32:
      return readstat_insert_int32_value(writer, variable_, static_cast<int32_t>(*number));
    case READSTAT_TYPE_FLOAT:
      return readstat_insert_float_value(writer, variable_, static_cast<float>(*number));
    default:
      return readstat_insert_double_value(writer, variable_, *number);
  }
}

}  // namespace twofold
