#include "formats/table_info.h"

#include <fmt/format.h>

namespace twofold {

std::string TableInfo::Where(uint64_t position, size_t column) const {
  return fmt::format("{}, {} {}, column \"{}\"", source, has_lines ? "line" : "row", position,
                     columns[column].name);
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
