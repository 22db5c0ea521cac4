#include "input/text/notation.h"

#include <algorithm>
#include <set>

#include "base/fail.h"
#include "base/names.h"
#include "base/text.h"
#include "input/text/row_evidence.h"
#include "schema/encoder.h"

namespace twofold {
namespace {

/// Counts of cells that can be read in one way only, and of numbers that can be read in both.
struct Votes {
  size_t point = 0;
  size_t comma = 0;
  size_t either_with_comma = 0;
  size_t day_first = 0;
  size_t month_first = 0;

  /// Returns whether the cell is a number or a date.
  bool Add(std::string_view cell) {
    const bool as_point = ParseNumber(cell, '.').has_value();
    const bool as_comma = ParseNumber(cell, ',').has_value();
    if (as_point != as_comma) ++(as_point ? point : comma);
    if (as_point && as_comma && cell.find(',') != std::string_view::npos) ++either_with_comma;
    if (as_point || as_comma) return true;
    const bool as_day = ParseDate(cell, DateOrder::kDayMonthYear).has_value();
    const bool as_month = ParseDate(cell, DateOrder::kMonthDayYear).has_value();
    if (as_day != as_month) ++(as_day ? day_first : month_first);
    return as_day || as_month;
  }
};

/// Counts those of the `places` that hold mostly numbers or dates.
Votes CountVotes(std::span<const SampleRow> rows, const std::vector<size_t>& places) {
  Votes votes;
  for (const size_t place : places) {
    Votes with_column = votes;
    size_t quantities = 0;
    size_t others = 0;
    for (const SampleRow& row : rows) {
      const std::string_view cell = CellAt(row, place);
      if (std::ranges::any_of(cell, IsDigit)) ++(with_column.Add(cell) ? quantities : others);
    }
    if (quantities > others) votes = with_column;
  }
  return votes;
}

bool PreferComma(const Votes& votes, char likely_decimal) {
  return votes.comma > votes.point ||
         (votes.point == 0 && votes.either_with_comma > 0 && likely_decimal == ',');
}

/// Tells people apart. Where the table does not say whose a row is, all may be one person's.
std::string OwnerOf(const SampleRow& row, const Schema& schema, const std::vector<size_t>& key) {
  if (!schema.owner) return std::to_string(row.position);
  std::string owner;
  for (const size_t place : key) owner += LooseSpelling(CellAt(row, place)) + '\n';
  return owner;
}

/// The order that the protected dates of two people need, if nobody's need the other. Whatever one
/// of them had instead, the other's date would still rule out the opposite order.
std::optional<DateOrder> OrderOfProtected(std::span<const SampleRow> rows, const Header& header,
                                          const Schema& schema, const std::string& source) {
  const std::vector<const Column*> columns = ColumnsOf(header, schema);
  std::vector<size_t> dates;
  std::vector<size_t> key;
  for (size_t c = 0; c < columns.size(); ++c) {
    const Column* column = columns[c];
    if (column == nullptr) continue;
    if (column->is_protected() &&
        (column->type == ColumnType::kDate || column->type == ColumnType::kTimestamp) &&
        !column->open && !column->date_order) {
      dates.push_back(header.places[c]);
    }
    if (schema.owner && std::ranges::count(*schema.owner, column - schema.columns.data()) > 0) {
      key.push_back(header.places[c]);
    }
  }
  std::set<std::string> day_first;
  std::set<std::string> month_first;
  bool unclear = false;
  for (const SampleRow& row : rows) {
    for (const size_t place : dates) {
      const std::string_view cell = CellAt(row, place);
      const bool as_day = ParseDate(cell, DateOrder::kDayMonthYear).has_value();
      const bool as_month = ParseDate(cell, DateOrder::kMonthDayYear).has_value();
      unclear |= (as_day || as_month) && !ParseDate(cell, std::nullopt);
      // Six digits, as in 240229, are more often written with the year first.
      if (as_day == as_month || std::ranges::all_of(cell, IsDigit)) continue;
      (as_day ? day_first : month_first).insert(OwnerOf(row, schema, key));
    }
  }
  if (day_first.empty() == month_first.empty()) return std::nullopt;
  const DateOrder order = month_first.empty() ? DateOrder::kDayMonthYear : DateOrder::kMonthDayYear;
  if (day_first.size() + month_first.size() > 1) return order;
  if (!unclear) return std::nullopt;
  FailInput(
      In(source),
      "the order of day and month seems to be {0}, but that may rest on one person's "
      "protected dates.\nIf it is right, pass {1} {0}, or set `date_order` under [reading] in the "
      "schema.",
      Name(order), Option("date-order"));
}

}  // namespace

void DetectNotation(std::span<const SampleRow> rows, const Header& header,
                    const ReadOptions& options, const Schema* schema, char likely_decimal,
                    TableInfo& table, std::vector<Phrase>& findings) {
  // A draft's columns count as they did when it was drafted, without a schema.
  const bool declared = IsDeclared(schema);
  std::vector<size_t> places = header.places;
  if (declared) {
    places.clear();
    const std::vector<const Column*> columns = ColumnsOf(header, *schema);
    for (size_t c = 0; c < columns.size(); ++c) {
      if (columns[c] != nullptr && columns[c]->role == Role::kKeep && columns[c]->values.empty()) {
        places.push_back(header.places[c]);
      }
    }
  }
  const Votes votes = CountVotes(rows, places);

  Notation& notation = table.notation;
  notation = {.decimal = options.decimal.value_or('.'), .date_order = options.date_order};
  if (!options.decimal && PreferComma(votes, likely_decimal)) {
    table.detected.decimal = notation.decimal = ',';
    findings.emplace_back(Say("decimal commas ({})", Option("decimal")));
  }
  if (!options.decimal && declared) {
    notation.likely_decimal = votes.comma != votes.point ? notation.decimal : likely_decimal;
  }

  if (options.date_order) return;
  if ((votes.day_first > 0) != (votes.month_first > 0)) {
    table.detected.date_order = notation.date_order =
        votes.day_first > 0 ? DateOrder::kDayMonthYear : DateOrder::kMonthDayYear;
  } else if (declared) {
    notation.likely_order = OrderOfProtected(rows, header, *schema, table.source);
  }
  if (const auto order = notation.date_order ? notation.date_order : notation.likely_order) {
    findings.push_back(Say("dates with the {} first ({})",
                           order == DateOrder::kDayMonthYear ? "day" : "month",
                           Option("date-order")));
  }
}

}  // namespace twofold
