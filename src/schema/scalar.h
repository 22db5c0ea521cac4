#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "schema/schema.h"

namespace twofold {

/// How a file spells numbers and dates.
struct Notation {
  char decimal = '.';
  /// Unset: only dates that can be read in one way are accepted.
  std::optional<DateOrder> date_order;
  /// If set, each protected number is read alone, so that nobody's cell decides how another's is
  /// read: with either mark, and with this one where its column leaves the mark in doubt.
  std::optional<char> likely_decimal;
  /// The order that several people's protected dates show. It is for protected columns alone.
  std::optional<DateOrder> likely_order;
  /// Whether the table's format takes the options for the decimal mark and the date order, and that
  /// for the encoding. A message advises no option that would be refused.
  bool takes_options = true;
  bool takes_encoding = true;
  /// Whether each column has a type. Another program may have chosen it to fit the cells, so a cell
  /// must match the same value whether it arrives as text or as a number.
  bool typed = false;
};

/// `mantissa` × 10^`exponent`, to 18 significant digits. The mantissa has no trailing zeros.
struct Number {
  int64_t mantissa = 0;
  int exponent = 0;
  /// How many decimals were written, trailing zeros included.
  int decimals = 0;

  [[nodiscard]] double value() const;
  /// In units of 10^-digits, rounded down, and clamped to ±`kMaxUnits`.
  [[nodiscard]] int64_t Units(int digits) const;
};

/// Bin edges stay below this many units, so that JSON carries them exactly.
inline constexpr int64_t kMaxUnits = 1'000'000'000'000'000;
inline constexpr int kMaxDigits = 12;

/// Reads trimmed text, with any sign, currency symbol, thousands separators and exponent.
[[nodiscard]] std::optional<Number> ParseNumber(std::string_view text, char decimal);

/// Reads trimmed text as days since 1970-01-01, ignoring a time of day. `order` is used for dates
/// that can be read in several ways. A two-digit year is the one within 50 years of `near_year`.
[[nodiscard]] std::optional<int64_t> ParseDate(std::string_view text,
                                               std::optional<DateOrder> order,
                                               int near_year = 1990);

/// Reads a month, or a date as its month, as months since January 1970.
[[nodiscard]] std::optional<int64_t> ParseMonth(std::string_view text,
                                                std::optional<DateOrder> order,
                                                int near_year = 1990);

/// Reads a time of day as minutes since midnight, up to 24:00. A date before it is ignored, and so
/// are seconds and a zone.
[[nodiscard]] std::optional<int64_t> ParseTime(std::string_view text);
/// The same in seconds.
[[nodiscard]] std::optional<int64_t> ParseSecondOfDay(std::string_view text);
inline constexpr int64_t kMinutesInDay = int64_t{24} * 60;
inline constexpr int64_t kSecondsInDay = kMinutesInDay * 60;

/// Reads "26:05", "-0:00:30" or "2 days 02:05:00" as seconds.
[[nodiscard]] std::optional<int64_t> ParseDuration(std::string_view text);

/// Reads a year or a month, such as "1994" or "1994-06", as the day in its middle.
[[nodiscard]] std::optional<int64_t> ParsePartialDate(std::string_view text, int near_year = 1990);

/// A number or date in `column`'s units, rounded down; nothing if `text` is not one.
[[nodiscard]] std::optional<int64_t> ParseUnits(std::string_view text, const Column& column,
                                                const Notation& notation);

/// The most bytes that WriteUnits writes.
inline constexpr size_t kMaxUnitsLength = 32;

/// Writes a point on the scale of the bins in its canonical spelling ("-3", "12.50", "2024-02-29",
/// "2024-02", "08:30", "2024-02-29 08:30:00", "26:05:00") and returns its end.
char* WriteUnits(int64_t units, const Column& column, char* out);
[[nodiscard]] std::string FormatUnits(int64_t units, const Column& column);
/// The same for an edge, which in a timestamp is a date.
[[nodiscard]] std::string FormatEdge(int64_t units, const Column& column);

}  // namespace twofold
