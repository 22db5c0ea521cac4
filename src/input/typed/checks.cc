#include "input/typed/checks.h"

#include <unordered_set>

#include "base/fail.h"
#include "base/names.h"
#include "formats/typed/spelling.h"

namespace twofold {

void CheckColumns(const TableInfo& table) {
  if (table.columns.empty()) FailInput(In(table.source), "the table has no columns.");
  if (table.columns.size() > kMaxColumns) {
    FailInput(In(table.source), "the table has more than {}.", Counted(kMaxColumns, "column"));
  }
  std::unordered_set<std::string_view> names;
  for (const ColumnInfo& column : table.columns) {
    if (!IsUtf8(column.name)) {
      FailInput(In(table.source), "the name of column {} is not UTF-8.", names.size() + 1);
    }
    if (!names.insert(column.name).second) {
      FailInput(In(table.source), "two columns are named \"{}\".\nRename one of them.",
                column.name);
    }
  }
}

void FailLongCell(const TableInfo& table, uint64_t row, size_t column) {
  FailInput(table.Where(row, column), "the cell is longer than {} MB.", kMaxCellBytes >> 20);
}

}  // namespace twofold
