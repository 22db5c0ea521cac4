#include "formats/notation.h"

#include <algorithm>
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

}  // namespace

Notation DetectNotation(std::span<const SampleRow> rows, const Header& header,
                        const ReadOptions& options, const Schema* schema, char likely_decimal,
                        std::vector<std::string>& findings) {
  std::set<std::string> categories;
  if (schema != nullptr) {
    for (const Column& column : schema->columns) {
      // A draft's categories count as they did when it was drafted, without a schema.
      if (!column.binned() && !schema->read_from_data) categories.insert(Folded(column.name));
    }
  }
  Votes votes;
  for (size_t c = 0; c < header.names.size(); ++c) {
    if (categories.contains(Folded(header.names[c]))) continue;
    Votes with_column = votes;
    size_t quantities = 0;
    size_t others = 0;
    for (const SampleRow& row : rows) {
      const std::string_view cell = CellAt(row, header.places[c]);
      if (std::ranges::any_of(cell, IsDigit)) ++(with_column.Add(cell) ? quantities : others);
    }
    if (quantities > others) votes = with_column;
  }

  Notation notation{.decimal = options.decimal.value_or('.'), .date_order = options.date_order};
  const bool only_likely = votes.point == 0 && votes.either_with_comma > 0 && likely_decimal == ',';
  if (!options.decimal && (votes.comma > votes.point || only_likely)) {
    notation.decimal = ',';
    findings.emplace_back("decimal commas (--decimal)");
  }
  if (!options.date_order && (votes.day_first > 0) != (votes.month_first > 0)) {
    const bool day_first = votes.day_first > 0;
    notation.date_order = day_first ? DateOrder::kDayMonthYear : DateOrder::kMonthDayYear;
    findings.emplace_back(day_first ? "dates with the day first (--date-order)"
                                    : "dates with the month first (--date-order)");
  }
  return notation;
}

}  // namespace twofold
