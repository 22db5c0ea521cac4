#include "formats/table_info.h"

#include "base/message.h"

namespace twofold {

Phrase TableInfo::Called(size_t column) const {
  const Place place = Where(column);
  return place.column.empty() ? Say("column {}", column + 1) : "column " + Named(place.column);
}

Place TableInfo::Where(size_t column) const {
  const std::string& name = columns[column].name;
  if (doubtful_names || name.empty()) return {.file = source, .column_number = column + 1};
  return AtColumn(source, name);
}

Place TableInfo::Where(uint64_t position, size_t column) const {
  Place place = Where(column);
  (has_lines ? place.line : place.row) = position;
  return place;
}

ReadOptions Completed(ReadOptions first, const ReadOptions& second) {
  if (!first.delimiter) first.delimiter = second.delimiter;
  if (!first.encoding) first.encoding = second.encoding;
  if (!first.skip_rows) first.skip_rows = second.skip_rows;
  if (!first.sheet) first.sheet = second.sheet;
  if (!first.decimal) first.decimal = second.decimal;
  if (!first.date_order) first.date_order = second.date_order;
  return first;
}

}  // namespace twofold
