#include "table/table_info.h"

#include <fmt/format.h>

namespace twofold {

std::string TableInfo::Where(uint64_t position, size_t column) const {
  return fmt::format("{}, {} {}, column \"{}\"", source, has_lines ? "line" : "row", position,
                     columns[column].name);
}

}  // namespace twofold
