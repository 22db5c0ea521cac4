#include "formats/notation.h"

#include <algorithm>
#include <functional>
#include <set>

#include "core/text.h"
#include "formats/row_evidence.h"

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

/// Counts the columns that hold mostly numbers or dates, except those that are `left_out`.
Votes CountVotes(std::span<const SampleRow> rows, const Header& header, const Schema* schema,
                 const std::function<bool(const Column&)>& left_out) {
  std::set<std::string> names;
  for (size_t c = 0; schema != nullptr && c < schema->columns.size(); ++c) {
    if (left_out(schema->columns[c])) names.insert(Folded(schema->columns[c].name));
  }
  Votes votes;
  for (size_t c = 0; c < header.names.size(); ++c) {
    if (names.contains(Folded(header.names[c]))) continue;
    Votes with_column = votes;
    size_t quantities = 0;
    size_t others = 0;
    for (const SampleRow& row : rows) {
      const std::string_view cell = CellAt(row, header.places[c]);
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

}  // namespace

Notation DetectNotation(std::span<const SampleRow> rows, const Header& header,
                        const ReadOptions& options, const Schema* schema, char likely_decimal,
                        std::vector<std::string>& findings) {
  // A draft's columns count as they did when it was drafted, without a schema.
  const Schema* declared = schema != nullptr && !schema->read_from_data ? schema : nullptr;
  const Votes votes =
      CountVotes(rows, header, declared, [](const Column& c) { return !c.binned(); });
  const Votes open = CountVotes(rows, header, declared, [](const Column& c) {
    return c.role != Role::kKeep || !c.values.empty();
  });

  Notation notation{.decimal = options.decimal.value_or('.'), .date_order = options.date_order};
  if (!options.decimal) {
    if (PreferComma(votes, likely_decimal)) findings.emplace_back("decimal commas (--decimal)");
    if (PreferComma(open, likely_decimal)) notation.decimal = ',';
    const bool shown = open.comma != open.point;
    if (declared != nullptr) notation.likely_decimal = shown ? notation.decimal : likely_decimal;
  }
  // Without an order an unclear date is an error, so protected cells can only let a run go on. If
  // the schema gives an order, they could change what it reads.
  const bool ordered =
      declared != nullptr && std::ranges::any_of(declared->columns, [](const Column& c) {
        return c.date_order.has_value();
      });
  const Votes& dates = ordered ? open : votes;
  if (!options.date_order && (dates.day_first > 0) != (dates.month_first > 0)) {
    const bool day_first = dates.day_first > 0;
    notation.date_order = day_first ? DateOrder::kDayMonthYear : DateOrder::kMonthDayYear;
    findings.emplace_back(day_first ? "dates with the day first (--date-order)"
                                    : "dates with the month first (--date-order)");
  }
  return notation;
}

}  // namespace twofold
