#include "schema/since.h"

#include <algorithm>

#include "base/fail.h"
#include "base/message.h"
#include "base/text.h"

namespace twofold {
namespace {

int64_t WithinDay(int64_t minutes) {
  return (minutes % kMinutesInDay + kMinutesInDay) % kMinutesInDay;
}

Column Nullable(Column column) {
  column.nullable = true;
  return column;
}

}  // namespace

Column WithoutSince(const Schema& schema, size_t c) {
  Column column = schema.columns[c];
  while (column.since) {
    const Column& start = schema.columns[*column.since];
    column.bins = start.bins;
    column.since = start.since;
  }
  return column;
}

int64_t AddDifference(int64_t start, int64_t difference, const Column& column) {
  const int64_t sum = start + difference;
  if (column.type == ColumnType::kTime) return WithinDay(sum);
  if (column.numeric() || column.type == ColumnType::kDuration)
    return std::clamp(sum, -kMaxUnits, kMaxUnits);
  // The years 1 to 9999.
  if (column.type == ColumnType::kTimestamp)
    return std::clamp(sum, -719'162 * kSecondsInDay, 2'932'897 * kSecondsInDay - 1);
  return column.type == ColumnType::kDate ? std::clamp<int64_t>(sum, -719'162, 2'932'896)
                                          : std::clamp<int64_t>(sum, -23'628, 96'359);
}

SinceEncoder::SinceEncoder(const Schema& schema, size_t c, const Notation& notation,
                           const Notation& start_notation)
    : column_(schema.columns[c]),
      start_column_(Nullable(WithoutSince(schema, *column_.since))),
      differences_(column_, schema.missing),
      cells_(WithoutSince(schema, c), schema.missing, notation),
      starts_(start_column_, schema.missing, start_notation) {}

std::optional<Code> SinceEncoder::Encode(std::string_view cell, std::string_view start) const {
  const std::optional<int64_t> from = starts_.Units(start);
  const std::optional<int64_t> to = cells_.Units(cell);
  if (from && to) {
    return differences_.BinOf(column_.type == ColumnType::kTime ? WithinDay(*to - *from)
                                                                : *to - *from);
  }
  if (!column_.nullable || (!from && !starts_.Encode(start))) return std::nullopt;
  return static_cast<Code>(column_.present());
}

Phrase SinceEncoder::Explain(std::string_view start, std::string_view schema_source) const {
  const std::string name = Quoted(start_column_.name);
  if (!starts_.Units(start) && !starts_.Encode(start)) {
    return Say("it is counted from column {}, where {}", name,
               starts_.Explain(start, schema_source));
  }
  return fmt::format(
      "it is counted from column {}, which has no value here.\nSet `nullable = true` for that "
      "column in {}, or fill the cell in.",
      name, schema_source);
}

}  // namespace twofold
