#include "output/tables/output_cells.h"

#include <algorithm>

#include "formats/typed/spelling.h"

namespace twofold {

Storage StorageOf(const OutputColumn& output) {
  const Column& column = output.column;
  if (!column.is_protected()) return output.declared.storage;
  if (column.binned()) {
    const auto holds_special = [&](auto read) {
      return std::ranges::all_of(column.special,
                                 [&](const auto& code) { return read(code).has_value(); });
    };
    const auto plain_date = [](const std::string& code) {
      return code.size() == std::string_view("YYYY-MM-DD").size() ? ReadInstant(code)
                                                                  : std::nullopt;
    };
    if (column.type == ColumnType::kInteger && holds_special(ReadPlainInteger))
      return Storage::kInteger;
    if (column.numeric() && holds_special(ReadPlainReal)) return Storage::kReal;
    if (column.type == ColumnType::kTimestamp && holds_special(ReadInstant))
      return Storage::kTimestamp;
    const bool date = column.type == ColumnType::kDate && holds_special(plain_date);
    return date ? Storage::kDate : Storage::kText;
  }

  const auto all = [&](auto read) {
    return !column.values.empty() && std::ranges::all_of(column.values, [&](const auto& value) {
      return read(value).has_value();
    });
  };
  if (all(ReadPlainInteger)) return Storage::kInteger;
  if (all(ReadPlainReal)) return Storage::kReal;
  const auto& values = column.values;
  const bool boolean = all(ReadBoolean) && values.size() <= 2 &&
                       (values.size() == 1 || ReadBoolean(values[0]) != ReadBoolean(values[1]));
  return boolean ? Storage::kBoolean : Storage::kText;
}

MeasureLevel MeasureOf(const OutputColumn& output) {
  if (!output.column.is_protected()) return output.declared.measure;
  const MeasureLevel stated = output.column.coding.measure;
  const bool framed = output.declared.dialect == Dialect::kArrow;
  return stated == MeasureLevel::kUnknown && framed ? output.declared.measure : stated;
}

}  // namespace twofold
