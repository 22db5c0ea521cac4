// The half of StatVariable that speaks to ReadStat.

#include <algorithm>
#include <cmath>

#include "base/fail.h"
#include "formats/typed/stat_codes.h"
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
  if (!numeric_) return stata ? fmt::format("%{}s", std::max<size_t>(width_, 9)) : "";
  if (!output_.column.is_protected() && output_.declared.dialect == dialect_) {
    return output_.declared.format;
  }
  if (storage_ == Storage::kDate) return stata ? "%td" : "SDATE10";
  if (storage_ == Storage::kTimestamp) return stata ? "%tc" : "DATETIME20";
  const size_t digits = std::min<size_t>(digits_, 15);
  size_t width = std::clamp<size_t>(width_, digits + 3, 40);
  if (!stata) return fmt::format("F{}.{}", width, digits);
  for (const ValueLabel& entry : labels_) width = std::max(width, entry.label.size());
  return fmt::format("%{}.0g", std::clamp<size_t>(width + 1, 8, 48));
}

void StatVariable::Declare(readstat_writer_t* writer, const std::string& name) {
  const size_t max_width = dialect_ == Dialect::kStata ? 2045 : 32'767;
  if (!numeric_ && width_ > max_width) {
    FailInput(
        "column \"{}\" holds text of more than {} bytes, the most that twofold writes for {}.\n"
        "Drop the column, or write another format.",
        output_.column.name, max_width, PackageName(dialect_));
  }
  variable_ = readstat_add_variable(writer, name.c_str(), Type(), numeric_ ? 0 : width_);
  const Column& column = output_.column;
  const std::string& described = column.label.empty() ? output_.declared.label : column.label;
  const std::string& label = name == column.name ? described : column.name;
  if (!label.empty()) {
    readstat_variable_set_label(variable_, std::string(Utf8Prefix(label, 255)).c_str());
  }
  if (const std::string format = Format(); !format.empty()) {
    readstat_variable_set_format(variable_, format.c_str());
  }
  if (numeric_ != (output_.declared.type == kStringType)) {
    DeclareLabels(writer, name);
    DeclareMissing();
  }
}

void StatVariable::DeclareLabels(readstat_writer_t* writer, const std::string& name) {
  if (labels_.empty()) return;
  const readstat_type_t type = dialect_ == Dialect::kStata ? READSTAT_TYPE_INT32 : Type();
  readstat_label_set_t* set = readstat_add_label_set(writer, type, name.c_str());
  for (const auto& [code, label] : labels_) {
    if (!numeric_) {
      readstat_label_string_value(set, code.c_str(), label.c_str());
    } else if (IsTag(code)) {
      readstat_label_tagged_value(set, code[1], label.c_str());
    } else if (const auto number = ReadReal(code)) {
      readstat_label_double_value(set, *number, label.c_str());
    }
  }
  readstat_variable_set_label_set(variable_, set);
}

void StatVariable::DeclareMissing() {
  // ReadStat keeps the pointers, so the strings must last as long as this object does.
  for (const auto& [low, high] : missing_) {
    if (!numeric_) {
      readstat_variable_add_missing_string_value(variable_, low.c_str());
    } else {
      readstat_variable_add_missing_double_range(variable_, ReadReal(low).value_or(-HUGE_VAL),
                                                 ReadReal(high).value_or(HUGE_VAL));
    }
  }
}

readstat_error_t StatVariable::Insert(readstat_writer_t* writer, std::string_view cell) const {
  const std::string code = CodeOf(cell);
  if (!numeric_) return readstat_insert_string_value(writer, variable_, code.c_str());
  if (IsTag(code)) return readstat_insert_tagged_missing_value(writer, variable_, code[1]);
  const auto number = ReadReal(code);
  if (!number || !std::isfinite(*number)) return readstat_insert_missing_value(writer, variable_);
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
