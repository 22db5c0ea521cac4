#include "output/tables/output_cells.h"

#include <algorithm>

#include "formats/typed/spelling.h"

namespace twofold {

Storage StorageOf(const OutputColumn& output) {
  const Column& column = output.column;
  if (!column.is_protected()) return output.declared.storage;
  if (column.type == ColumnType::kInteger) return Storage::kInteger;
  if (column.type == ColumnType::kDecimal) return Storage::kReal;
  if (column.type == ColumnType::kDate) return Storage::kDate;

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

}  // namespace twofold
