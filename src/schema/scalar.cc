#include "schema/scalar.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cmath>

#include "base/text.h"

namespace twofold {
namespace {

constexpr std::array<std::string_view, 6> kUnitSigns = {"$", "€", "£", "¥", "￥", "%"};
constexpr std::array<std::string_view, 6> kGroupSpaces = {" ",      "'",      "\u00a0",
                                                          "\u202f", "\u2009", "\u2019"};

bool Take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

bool TakeMinus(std::string_view& text) {
  if (Take(text, "-") || Take(text, "\u2212")) return true;
  Take(text, "+");
  return false;
}

/// Removes the sign and the unit around the digits. Returns whether it is negative.
bool Unwrap(std::string_view& text) {
  const bool bracketed = text.starts_with('(') && text.ends_with(')');
  if (bracketed) text = text.substr(1, text.size() - 2);
  const bool negative = bracketed || TakeMinus(text);
  if (text.empty() || (IsDigit(text.front()) && IsDigit(text.back()))) return negative;
  for (const std::string_view symbol : kUnitSigns) {
    if (Take(text, symbol)) {
      text = Trim(text);
      return negative || TakeMinus(text);
    }
    if (text.ends_with(symbol)) text = Trim(text.substr(0, text.size() - symbol.size()));
  }
  return negative;
}

/// Reads digits into a Number, keeping the first 18 that are significant.
struct DigitReader {
  Number number;

  size_t Read(std::string_view& text, bool fraction) {
    size_t count = 0;
    for (; count < text.size() && IsDigit(text[count]); ++count) {
      const bool room = number.mantissa < 100'000'000'000'000'000;
      if (room) number.mantissa = number.mantissa * 10 + (text[count] - '0');
      number.exponent += (room ? 0 : 1) - (fraction ? 1 : 0);
    }
    text.remove_prefix(count);
    return count;
  }

  /// Reads what follows the first one to three digits: ",234,567".
  bool ReadGroups(std::string_view& text, char decimal) {
    std::string_view separator = decimal == '.' ? "," : ".";
    for (const std::string_view space : kGroupSpaces) {
      if (text.starts_with(space)) separator = space;
    }
    while (Take(text, separator)) {
      if (Read(text, false) != 3) return false;
    }
    return true;
  }
};

char* WritePadded(uint64_t value, int width, char* out) {
  for (int i = width - 1; i >= 0; --i, value /= 10) out[i] = static_cast<char>('0' + value % 10);
  return out + width;
}

std::chrono::year_month_day Civil(int64_t days) {
  return std::chrono::sys_days(std::chrono::days(days));
}

char* WriteClock(uint64_t seconds, char* out) {
  if (seconds < 36'000) *out++ = '0';
  out = std::to_chars(out, out + kMaxUnitsLength / 2, seconds / 3600).ptr;
  for (const uint64_t part : {seconds / 60 % 60, seconds % 60}) {
    *out++ = ':';
    out = WritePadded(part, 2, out);
  }
  return out;
}

/// A date, a month or a timestamp in the units of `column`.
std::optional<int64_t> ParseCalendar(std::string_view text, const Column& column,
                                     const Notation& notation) {
  auto order = notation.date_order ? notation.date_order : column.date_order;
  if (!order && column.is_protected()) order = notation.likely_order;
  const int64_t in_day = column.type == ColumnType::kTimestamp ? kSecondsInDay : 1;
  const bool month = column.type == ColumnType::kMonth;
  int near_year = 1990;
  if (!column.bins.empty() && !column.since) {
    const int64_t middle = (column.bins.front() + column.bins.back()) / 2;
    near_year = month ? static_cast<int>(1970 + middle / 12)
                      : static_cast<int>(Civil(middle / in_day).year());
  }
  if (month) return ParseMonth(text, order, near_year);
  std::optional<int64_t> day = ParseDate(text, order, near_year);
  if (!day) day = ParsePartialDate(text, near_year);
  if (!day || in_day == 1) return day;
  return *day * in_day + std::min(ParseSecondOfDay(text).value_or(0), in_day - 1);
}

}  // namespace

double Number::value() const {
  const double scale = std::pow(10.0, std::abs(exponent));
  const auto digits = static_cast<double>(mantissa);
  return exponent < 0 ? digits / scale : digits * scale;
}

int64_t Number::Units(int digits) const {
  int64_t units = mantissa;
  int shift = exponent + digits;
  for (; shift > 0 && units != 0 && std::abs(units) < kMaxUnits; --shift) units *= 10;
  for (; shift < 0 && units != 0 && units != -1; ++shift) {
    units = units / 10 - (units % 10 < 0 ? 1 : 0);
  }
  return std::clamp(units, -kMaxUnits, kMaxUnits);
}

std::optional<Number> ParseNumber(std::string_view text, char decimal) {
  constexpr size_t kLongest = 400;
  if (text.size() > kLongest) return std::nullopt;
  const bool negative = Unwrap(text);
  const bool leading_zero = text.starts_with('0');
  DigitReader reader;
  Number& number = reader.number;
  const size_t whole = reader.Read(text, false);
  const bool grouped = !text.empty() && text[0] != decimal && whole >= 1 && whole <= 3;
  if (grouped && !leading_zero && !reader.ReadGroups(text, decimal)) return std::nullopt;
  if (Take(text, {&decimal, 1})) number.decimals = static_cast<int>(reader.Read(text, true));
  if (whole == 0 && number.decimals == 0) return std::nullopt;
  if (Take(text, "e") || Take(text, "E")) {
    const int sign = TakeMinus(text) ? -1 : 1;
    if (text.empty() || text.size() > 3 || !std::ranges::all_of(text, IsDigit)) return std::nullopt;
    int power = 0;
    std::from_chars(text.data(), text.data() + text.size(), power);
    number.exponent += sign * power;
    number.decimals = std::max(0, number.decimals - sign * power);
  } else if (!text.empty()) {
    return std::nullopt;
  }
  if (number.mantissa == 0) number.exponent = 0;
  for (; number.mantissa != 0 && number.mantissa % 10 == 0; ++number.exponent) {
    number.mantissa /= 10;
  }
  if (negative) number.mantissa = -number.mantissa;
  return number;
}

std::optional<int64_t> ParseUnits(std::string_view text, const Column& column,
                                  const Notation& notation) {
  text = Trim(text);
  // A date alone is a timestamp at midnight.
  if (column.time_of && std::ranges::any_of(text, IsDigit)) return ParseTime(text).value_or(0);
  if (column.type == ColumnType::kTime) return ParseTime(text);
  if (column.type == ColumnType::kDuration) return ParseDuration(text);
  if (column.type >= ColumnType::kDate) return ParseCalendar(text, column, notation);
  const auto read = [&](char decimal) {
    const std::optional<Number> number = ParseNumber(text, decimal);
    return number ? std::optional(number->Units(column.digits)) : std::nullopt;
  };
  if (!notation.likely_decimal || !column.is_protected()) return read(notation.decimal);
  const std::optional<int64_t> likely = read(*notation.likely_decimal);
  // Only a mark before exactly three digits can be read in both ways.
  const size_t mark = text.find_first_of(".,");
  const bool three_follow =
      mark != std::string_view::npos && mark + 3 < text.size() && IsDigit(text[mark + 3]);
  if (likely && !three_follow) return likely;
  const std::optional<int64_t> other = read(*notation.likely_decimal == '.' ? ',' : '.');
  if (!likely || !other) return likely ? likely : other;
  const auto in_range = [&](int64_t units) {
    return column.bins.empty() || (units >= column.bins.front() && units < column.bins.back());
  };
  if (in_range(*likely) != in_range(*other)) return in_range(*likely) ? likely : other;
  if (column.digits > 0 && column.digits < 3) return likely;
  return (std::abs(*likely) < std::abs(*other)) == (column.digits >= 3) ? likely : other;
}

char* WriteUnits(int64_t units, const Column& column, char* out) {
  const ColumnType type = column.edge_type();
  if (type == ColumnType::kTime) {
    out = WritePadded(units / 60, 2, out);
    *out++ = ':';
    return WritePadded(units % 60, 2, out);
  }
  if (type == ColumnType::kDuration) {
    if (units < 0) *out++ = '-';
    return WriteClock(std::abs(units), out);
  }
  if (type == ColumnType::kTimestamp) {
    static const Column date{.type = ColumnType::kDate};
    const int64_t second = (units % kSecondsInDay + kSecondsInDay) % kSecondsInDay;
    out = WriteUnits((units - second) / kSecondsInDay, date, out);
    *out++ = ' ';
    return WriteClock(second, out);
  }
  if (type == ColumnType::kMonth) {
    const int64_t months = units + int64_t{1970} * 12;
    out = WritePadded(months / 12, 4, out);
    *out++ = '-';
    return WritePadded(months % 12 + 1, 2, out);
  }
  if (type == ColumnType::kDate) {
    const auto date = Civil(units);
    out = WritePadded(static_cast<int>(date.year()), 4, out);
    *out++ = '-';
    out = WritePadded(static_cast<unsigned>(date.month()), 2, out);
    *out++ = '-';
    return WritePadded(static_cast<unsigned>(date.day()), 2, out);
  }
  char* const limit = out + kMaxUnitsLength;
  if (column.digits == 0) return std::to_chars(out, limit, units).ptr;
  if (units < 0) *out++ = '-';
  const uint64_t size = units < 0 ? 0 - static_cast<uint64_t>(units) : units;
  uint64_t scale = 1;
  for (int i = 0; i < column.digits; ++i) scale *= 10;
  out = std::to_chars(out, limit, size / scale).ptr;
  *out++ = '.';
  return WritePadded(size % scale, column.digits, out);
}

std::string FormatUnits(int64_t units, const Column& column) {
  std::array<char, kMaxUnitsLength> text{};
  return {text.data(), WriteUnits(units, column, text.data())};
}

std::string FormatEdge(int64_t units, const Column& column) {
  const std::string text = FormatUnits(units, column);
  const bool midnight = column.edge_type() == ColumnType::kTimestamp && units % kSecondsInDay == 0;
  return midnight ? text.substr(0, text.find(' ')) : text;
}

}  // namespace twofold
