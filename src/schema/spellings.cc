#include "schema/spellings.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/text.h"
#include "schema/scalar.h"
#include "schema/since.h"

namespace twofold {

std::vector<std::string> DeclaredSpellings(const Column& column) {
  std::vector<std::string> texts = column.values;
  for (const auto& [text, code] : column.merge) texts.push_back(text);
  texts.insert(texts.end(), column.special.begin(), column.special.end());
  texts.insert(texts.end(), column.missing.begin(), column.missing.end());
  return texts;
}

std::optional<std::string> TypedReading(std::string_view text) {
  const std::string_view digits = text.substr(text.starts_with('+') ? 1 : 0);
  double number = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
  if (error == std::errc() && end == digits.data() + digits.size() && !std::isnan(number))
    return fmt::to_string(number == 0 ? 0.0 : number);
  if (text.size() <= std::string_view("false").size()) {
    const std::string word = Folded(text);
    if (word == "true" || word == "t" || word == "yes") return "true";
    if (word == "false" || word == "f" || word == "no") return "false";
  }
  // A time of day would be ignored, and must tell values apart.
  if (text.size() > std::string_view("YYYY-MM-DD").size()) return std::nullopt;
  const bool year_first = text.size() > 4 && std::ranges::all_of(text.substr(0, 4), IsDigit);
  const auto day = year_first ? ParseDate(text, DateOrder::kYearMonthDay) : std::nullopt;
  return day ? std::optional(FormatUnits(*day, {.type = ColumnType::kDate})) : std::nullopt;
}

std::optional<int64_t> ExactUnits(std::string_view spelling, const Column& column) {
  if (!column.binned()) return std::nullopt;
  if (!column.numeric()) return ParseUnits(spelling, column, {});
  const std::optional<Number> number = ParseNumber(Trim(spelling), '.');
  if (!number || number->exponent + column.digits < 0) return std::nullopt;
  const int64_t units = number->Units(column.digits);
  return std::abs(units) < kMaxUnits ? std::optional(units) : std::nullopt;
}

std::vector<int64_t> ReservedUnits(const Column& column, std::span<const std::string> missing) {
  std::vector<int64_t> reserved;
  if (column.since) return reserved;
  std::vector<std::string> texts = DeclaredSpellings(column);
  texts.insert(texts.end(), missing.begin(), missing.end());
  for (const std::string& text : texts) {
    if (const auto units = ExactUnits(text, column)) reserved.push_back(*units);
  }
  std::ranges::sort(reserved);
  reserved.erase(std::unique(reserved.begin(), reserved.end()), reserved.end());
  return reserved;
}

Schema WithoutMerged(Schema schema) {
  for (Column& column : schema.columns) {
    if (column.role == Role::kKeep) continue;
    column.merge.clear();
    column.merge_rules.clear();
  }
  return schema;
}

Column AsPublished(const Schema& schema, size_t c) {
  Column column = WithoutSince(schema, c);
  if (column.derived) column.role = Role::kProtect;
  if (column.is_protected() && !column.bands.empty()) {
    Column named{.name = column.name, .values = column.bands, .nullable = column.nullable};
    named.values.insert(named.values.end(), column.special.begin(), column.special.end());
    named.label = column.label;
    named.coding = column.coding;
    return named;
  }
  return column;
}

}  // namespace twofold
