#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "formats/table_info.h"

// Stata, SPSS and SAS store dates and times as numbers, which only a display format tells apart.

namespace twofold {

/// What such a number counts. Only Stata counts the periods from kWeek on.
enum class TimeUnit { kNone, kDate, kTimestamp, kTime, kWeek, kMonth, kQuarter, kHalfYear };

[[nodiscard]] TimeUnit TimeUnitOf(const ColumnInfo& column);

/// Whether a column of dates shows only their month or quarter.
[[nodiscard]] bool ShowsMonths(const ColumnInfo& column);

/// The name of a SAS format, in lower case and without its width and decimals.
[[nodiscard]] std::string SasFormatName(std::string_view format);

/// Appends a date, a timestamp, "07:02:00", "2024w9", "2024-02", "2024q1" or "2024h1". A number
/// that is no whole period is spelled as a number.
void SpellStoredTime(double stored, Dialect dialect, TimeUnit unit, std::string& out);

/// The inverse, for Stata and SPSS. Nothing if the package cannot store `cell` in that unit.
[[nodiscard]] std::optional<double> ReadStoredTime(std::string_view cell, Dialect dialect,
                                                   TimeUnit unit);

}  // namespace twofold
