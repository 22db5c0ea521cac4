#include "boundary/protect/id_check.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "schema/schema_io.h"

namespace twofold {

size_t IdColumn(const Schema& schema, const std::string& name) {
  const size_t column = RequireColumn(schema, name, Option("id"));
  if (schema.columns[column].is_protected() || schema.columns[column].derived) {
    FailUsage("{} names {}, which is {}.\nAn id column is kept or dropped.", Option("id"),
              Quoted(name), schema.columns[column].derived ? "derived" : "protected");
  }
  return column;
}

IdCheck::IdCheck(const Schema& schema, TableInfo table, size_t position)
    : missing_(schema.missing), table_(std::move(table)), position_(position) {}

void IdCheck::Read(const CellBlock& block, TextColumn& ids) {
  ids.Clear();
  std::vector<Seen> seen(block.rows);
  for (size_t row = 0; row < block.rows; ++row) {
    std::string id = Normalized(block.at(row, position_));
    // Data frames write integers as 12.0 once their column has held a missing value.
    if (id.size() > 2 && id.ends_with(".0") && std::all_of(id.begin(), id.end() - 2, IsDigit))
      id.resize(id.size() - 2);
    if (id.empty() || std::ranges::find(missing_, id) != missing_.end()) {
      FailInput(table_.Where(block.positions[row], position_),
                "the id is missing.\nWith {}, every row needs one.", Option("id"));
    }
    ids.Add(id);
    const Key hash = Hasher().Add(id).Finish();
    std::copy_n(hash.bytes().begin(), seen[row].hash.size(), seen[row].hash.begin());
    seen[row].row_position = block.positions[row];
  }
  const std::lock_guard lock(mutex_);
  seen_.insert(seen_.end(), seen.begin(), seen.end());
}

void IdCheck::Finish() {
  std::ranges::sort(seen_);
  const Seen* first = nullptr;
  const Seen* again = nullptr;
  for (size_t i = 1; i < seen_.size(); ++i) {
    if (seen_[i].hash != seen_[i - 1].hash) continue;
    if (again != nullptr && again->row_position < seen_[i].row_position) continue;
    first = &seen_[i - 1];
    again = &seen_[i];
  }
  if (again == nullptr) return;
  FailInput(table_.Where(again->row_position, position_),
            "the id is the same as in {} {}.\nWith {}, each row is a different person.",
            table_.has_lines ? "line" : "row", first->row_position, Option("id"));
}

}  // namespace twofold
