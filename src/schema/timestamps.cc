#include "schema/timestamps.h"

#include <algorithm>

#include "schema/code_sets.h"

namespace twofold {
namespace {

Column TimeOfDay(const Column& timestamp, size_t c) {
  Column time{.name = timestamp.name + " (time of day)",
              .type = ColumnType::kTime,
              .bins = timestamp.time_bins,
              .nullable = timestamp.size() > timestamp.bin_count(),
              .time_of = c};
  if (time.bins.empty()) {
    for (const int64_t hour : {0, 6, 9, 12, 15, 18, 21, 24}) time.bins.push_back(60 * hour);
  }
  // The timestamp's own encoder says whether a cell is valid.
  time.other = 0;
  time.missing_as_other = !time.nullable;
  time.required = time.nullable;
  if (time.nullable) time.applies_if = {{c, OtherCodes({}, timestamp.bin_count())}};
  return time;
}

}  // namespace

void AddTimesOfDay(Schema& schema) {
  for (size_t c = 0; c < schema.columns.size(); ++c) {
    Column& column = schema.columns[c];
    if (column.time_of) {
      column.role = schema.columns[*column.time_of].is_protected() ? Role::kProtect : Role::kDrop;
    }
    if (column.type != ColumnType::kTimestamp || !column.is_protected() || column.open ||
        column.since)
      continue;
    Column time = TimeOfDay(column, c);
    if (!schema.Find(time.name)) schema.columns.push_back(std::move(time));
  }
}

}  // namespace twofold
