#include "input/typed/checks.h"

#include <unordered_set>

#include "base/fail.h"
#include "base/names.h"
#include "formats/typed/spelling.h"

namespace twofold {

void CheckColumns(const TableInfo& table) {
  if (table.columns.empty()) FailInput("{}: the table has no columns.", table.source);
  if (table.columns.size() > kMaxColumns) {
    FailInput("{}: the table has more than {}.", table.source, Counted(kMaxColumns, "column"));
  }
  std::unordered_set<std::string_view> names;
  for (const ColumnInfo& column : table.columns) {
    if (!IsUtf8(column.name)) {
      FailInput("{}: the name of column {} is not UTF-8.", table.source, names.size() + 1);
    }
    if (!names.insert(column.name).second) {
      FailInput("{}: two columns are named \"{}\".\nRename one of them.", table.source,
                column.name);
    }
  }
}

void FailLongCell(const TableInfo& table, uint64_t row, size_t column) {
  FailInput("{}: the cell is longer than {} MB.", table.Where(row, column), kMaxCellBytes >> 20);
}

}  // namespace twofold
