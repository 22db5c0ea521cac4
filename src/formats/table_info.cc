#include "formats/table_info.h"

#include <fmt/format.h>

#include "base/text.h"

namespace twofold {

std::string TableInfo::Called(size_t column) const {
  const std::string& name = columns[column].name;
  if (doubtful_names || name.empty()) return fmt::format("column {}", column + 1);
  return "column " + Quoted(name);
}

std::string TableInfo::Where(uint64_t position, size_t column) const {
  return fmt::format("{}, {} {}, {}", source, has_lines ? "line" : "row", position, Called(column));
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
