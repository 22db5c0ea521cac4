#include "output/tables/stat_variable.h"

#include <algorithm>
#include <cmath>

#include "base/fail.h"
#include "formats/typed/stat_codes.h"
#include "output/tables/output_cells.h"
#include "schema/scalar.h"

namespace twofold {
namespace {

bool IsNumeric(Storage storage) {
  return storage == Storage::kInteger || storage == Storage::kReal;
}

/// Whether the values of a protected column are times in `unit`, but for those with other codes.
bool ListsTimes(const Column& column, Dialect dialect, TimeUnit unit) {
  bool any = false;
  for (const std::string& code :
       column.coding.codes.empty() ? column.values : column.coding.codes) {
    if (IsTag(code) || ReadPlainReal(code)) continue;
    if (!ReadStoredTime(code, dialect, unit)) return false;
    any = true;
  }
  return any;
}

/// What the cells are stored as a count of. Months and times stay text unless they came as numbers.
TimeUnit StoredUnit(const OutputColumn& output, Dialect dialect) {
  const Column& column = output.column;
  const TimeUnit input = TimeUnitOf(output.declared);
  if (column.is_protected() && column.binned()) {
    if (column.type == ColumnType::kDate) return TimeUnit::kDate;
    if (column.type == ColumnType::kTimestamp) return TimeUnit::kTimestamp;
    // Stata has no durations.
    if (column.type == ColumnType::kDuration)
      return dialect == Dialect::kStata ? TimeUnit::kNone : TimeUnit::kTime;
    if (column.numeric() || input == TimeUnit::kNone) return TimeUnit::kNone;
    return column.type == ColumnType::kMonth ? TimeUnit::kMonth : TimeUnit::kTime;
  }
  if (input >= TimeUnit::kWeek && dialect != Dialect::kStata) return TimeUnit::kNone;
  if (column.is_protected())
    return input != TimeUnit::kNone && ListsTimes(column, dialect, input) ? input : TimeUnit::kNone;
  if (IsNumeric(output.declared.storage)) return TimeUnit::kNone;
  if (input != TimeUnit::kNone) return input;
  if (output.declared.storage == Storage::kDate) return TimeUnit::kDate;
  return output.declared.storage == Storage::kTimestamp ? TimeUnit::kTimestamp : TimeUnit::kNone;
}

}  // namespace

StatVariable::StatVariable(const OutputColumn& output, Dialect dialect)
    : output_(output),
      dialect_(dialect),
      storage_(StorageOf(output)),
      unit_(StoredUnit(output, dialect)),
      codebook_(output, dialect, unit_ != TimeUnit::kNone) {
  const Column& column = output.column;
  const ColumnInfo& declared = output.declared;
  const bool binned = column.is_protected() && column.binned();
  if (binned) {
    numeric_ = column.numeric() || unit_ != TimeUnit::kNone;
  } else if (column.is_protected()) {
    numeric_ = !codebook_.texts();
  } else if (IsPackage(declared.dialect) && !codebook_.texts()) {
    // Labels that the package cannot hold are text, even if they look like numbers.
    numeric_ = codebook_.labelled() || storage_ != Storage::kText || unit_ != TimeUnit::kNone;
  } else if (!declared.value_labels.empty()) {
    numeric_ = false;
  } else if (declared.dialect != Dialect::kNone) {
    // So is text that a typed format declares.
    numeric_ = IsNumeric(storage_) || unit_ != TimeUnit::kNone;
  }

  if (binned && !column.bins.empty()) {
    whole_ = column.type != ColumnType::kDecimal;
    digits_ = column.digits;
    Fit(FormatUnits(column.bins.front(), column));
    Fit(FormatUnits(column.bins.back() - 1, column));
  }
  if (column.is_protected()) {
    for (const std::string& cell : binned ? column.special : column.values) {
      Fit(cell);
      // A value is published as the schema writes it, so "1.50" is no number.
      numeric_ &=
          unit_ != TimeUnit::kNone || codebook_.CodeOf(cell) != nullptr || ReadPlainReal(cell);
    }
    Fit("");
  }
  for (const ValueLabel& entry : codebook_.entries()) {
    if (!entry.label.empty()) FitCode(entry.code);
  }
}

bool StatVariable::coded() const {
  const bool texts = codebook_.texts();
  return numeric_ ? !texts : texts && dialect_ == Dialect::kSpss;
}

std::optional<double> StatVariable::NumberOf(std::string_view cell) const {
  if (unit_ != TimeUnit::kNone) {
    const std::optional<double> time = ReadStoredTime(cell, dialect_, unit_);
    // Stata's count of a period may have a fraction.
    return time || unit_ < TimeUnit::kWeek || output_.column.is_protected() ? time
                                                                            : ReadPlainReal(cell);
  }
  const bool spelled_freely = storage_ == Storage::kReal || output_.column.is_protected();
  return spelled_freely ? ReadExactReal(cell) : ReadPlainReal(cell);
}

void StatVariable::Fit(std::string_view cell) {
  if (cell.find('\0') != std::string_view::npos) {
    FailInput(
        "column \"{}\" holds text with a zero byte, where {} would end it.\n"
        "Drop the column, or write another format.",
        output_.column.name, PackageName(dialect_));
  }
  if (!output_.column.is_protected()) codebook_.Meet(cell);
  const std::string* code = codebook_.CodeOf(cell);
  if (code == nullptr || !HiddenCode(cell)) text_width_ = std::max(text_width_, cell.size());
  if (code != nullptr && (coded() || !numeric_)) return FitCode(*code);
  code_width_ = std::max(code_width_, cell.size());
  if (numeric_ && !cell.empty()) FitNumber(NumberOf(cell), cell);
}

void StatVariable::FitCode(const std::string& code) {
  code_width_ = std::max(code_width_, code.size());
  if (!numeric_ || code.empty() || codebook_.texts()) return;
  if (!IsTag(code)) return FitNumber(ReadReal(code), code);
  tags_.insert(code);
}

void StatVariable::FitNumber(std::optional<double> number, std::string_view spelling) {
  numeric_ = number.has_value();
  if (!numeric_) return;
  whole_ = whole_ && *number == std::floor(*number);
  low_ = std::min(low_, *number);
  high_ = std::max(high_, *number);
  if (const size_t point = spelling.find('.'); point != std::string_view::npos) {
    digits_ = std::max(digits_, spelling.size() - point - 1);
  }
}

std::optional<double> StatVariable::NumberOfCode(const std::string& code) const {
  if (!IsTag(code)) return ReadReal(code);
  const double above = high_ < 900 ? 900 : 9 * std::pow(10.0, std::ceil(std::log10(high_)));
  if (above > 1e15) {
    FailInput("column \"{}\" has no room above its numbers for its kinds of missing.\nWrite Stata.",
              output_.column.name);
  }
  return above + (code[1] == '_' ? 27 : code[1] - 'a' + 1);
}

std::string_view StatVariable::TextOf(std::string_view cell) const {
  const std::string* code = codebook_.CodeOf(cell);
  if (code == nullptr) return cell;
  if (coded()) return *code;
  return HiddenCode(cell) ? std::string_view() : cell;
}

std::vector<std::string> StatVariable::Losses() const {
  std::vector<std::string> losses = codebook_.losses();
  if (!numeric_ && IsNumeric(storage_) && !codebook_.texts()) {
    losses.emplace_back("is text, as a double would change some of its numbers");
  }
  return losses;
}

}  // namespace twofold
