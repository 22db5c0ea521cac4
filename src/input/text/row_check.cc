#include "input/text/row_check.h"

#include <algorithm>

#include "formats/formula.h"
#include "input/text/row_evidence.h"

namespace twofold {
namespace {

bool AllMayBeMissing(const Schema& schema) {
  return std::ranges::all_of(schema.columns, [](const Column& column) {
    return column.nullable || column.missing_as_other || !column.coded();
  });
}

}  // namespace

RowCheck::RowCheck(const Schema* schema, const Header& header) : declared_(IsDeclared(schema)) {
  if (schema == nullptr) return;
  places_ = header.places;
  const std::vector<const Column*> columns = ColumnsOf(header, *schema);
  size_t found = 0;
  for (size_t c = 0; c < columns.size(); ++c) {
    if (columns[c] == nullptr || columns[c]->role == Role::kDrop) continue;
    ++found;
    if (!columns[c]->coded()) continue;
    Column plain = *columns[c];
    plain.other.reset();
    plain.missing_as_other = false;
    plain.nullable = true;
    coded_.push_back({.place = places_[c],
                      .encoder = Encoder(plain, schema->missing),
                      .comma_encoder = Encoder(plain, schema->missing, {.decimal = ','}),
                      .missing = plain.present(),
                      .binned = plain.binned(),
                      .nullable = columns[c]->nullable || columns[c]->missing_as_other,
                      .has_other = columns[c]->other.has_value()});
  }
  const size_t dropped = std::ranges::count_if(schema->columns, [](const Column& column) {
    return column.role == Role::kDrop || column.time_of;
  });
  complete_ = found + dropped == schema->columns.size();
}

RowCheck::Fit RowCheck::FitOf(const SampleRow& row) const {
  if (places_.empty() || row.cells.size() <= places_.back()) return Fit::kNone;
  const size_t filled =
      std::ranges::count_if(places_, [&](size_t place) { return !CellAt(row, place).empty(); });
  if (filled != Filled(row)) return Fit::kNone;
  Fit fit = Fit::kWithoutValues;
  for (const Coded& column : coded_) {
    const std::string_view cell = CellAt(row, column.place);
    std::optional<Code> code = column.encoder.Encode(cell);
    if (!code) code = column.encoder.Encode(LooseSpelling(cell, ','));
    // With 99 for missing, 99.000 is still a number where the decimal mark is a comma.
    if (code == column.missing) code = column.comma_encoder.Encode(cell).value_or(*code);
    if (code == column.missing) {
      if (!column.nullable) return Fit::kNone;
    } else if (code || (column.binned && IsQuantity(Unescaped(cell)))) {
      fit = Fit::kWithValues;
    } else if (!column.has_other) {
      return Fit::kNone;
    }
  }
  return fit;
}

bool RowCheck::IsPerson(const SampleRow& row) const {
  return FitOf(row) >= (declared_ ? Fit::kWithoutValues : Fit::kWithValues);
}

bool RowCheck::HasValues(const SampleRow& row) const { return FitOf(row) == Fit::kWithValues; }

size_t RowCheck::ThroughLastPerson(std::span<const SampleRow> rows) const {
  size_t count = rows.size();
  while (count > 0 && !IsPerson(rows[count - 1])) --count;
  return count;
}

bool AllowsBlankPerson(const Schema* schema) {
  return IsDeclared(schema) && AllMayBeMissing(*schema);
}

bool BlankIsPerson(const Schema* schema, size_t width) {
  if (width > 1) return AllowsBlankPerson(schema);
  return schema == nullptr || AllMayBeMissing(*schema);
}

}  // namespace twofold
