#include "formats/typed/stat_times.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "formats/typed/stat_codes.h"

namespace twofold {
namespace {

constexpr int64_t kFirstYear = 1960;
constexpr double kMillisecondsPerDay = 1000.0 * kSecondsPerDay;

struct Period {
  int64_t per_year;
  char letter;
};

Period PeriodOf(TimeUnit unit) {
  constexpr std::array<Period, 4> kPeriods = {{{52, 'w'}, {12, '-'}, {4, 'q'}, {2, 'h'}}};
  return kPeriods.at(static_cast<size_t>(unit) - static_cast<size_t>(TimeUnit::kWeek));
}

/// Seconds from each package's first day to 1970-01-01.
int64_t Epoch(Dialect dialect) {
  constexpr int64_t kDaysFrom1960 = 3653;
  constexpr int64_t kDaysFromOctober1582 = 141'428;
  return (dialect == Dialect::kSpss ? kDaysFromOctober1582 : kDaysFrom1960) * kSecondsPerDay;
}

/// `words` has a space on either side of each.
bool IsAmong(std::string_view word, std::string_view words) {
  return !word.empty() && words.find(fmt::format(" {} ", word)) != std::string_view::npos;
}

std::string_view SpssFormatName(std::string_view format) {
  return format.substr(0, format.find_first_of("0123456789"));
}

TimeUnit StataUnit(std::string_view format) {
  format.remove_prefix(std::min(format.find_first_not_of("%-"), format.size()));
  if (format.starts_with("td") || format.starts_with('d')) return TimeUnit::kDate;
  if (format.starts_with("tw")) return TimeUnit::kWeek;
  if (format.starts_with("tm")) return TimeUnit::kMonth;
  if (format.starts_with("tq")) return TimeUnit::kQuarter;
  if (format.starts_with("th")) return TimeUnit::kHalfYear;
  if (!format.starts_with("tc") && !format.starts_with("tC")) return TimeUnit::kNone;
  // As in %tcHH:MM, which has no letter of a century, year, day or month.
  const std::string details = AsciiLower(format.substr(2));
  const bool clock = !details.empty() && details.find_first_of("cyjdn") == std::string::npos;
  return clock ? TimeUnit::kTime : TimeUnit::kTimestamp;
}

TimeUnit SpssUnit(std::string_view name) {
  if (IsAmong(name, " DATE ADATE EDATE JDATE SDATE MOYR QYR WKYR ")) return TimeUnit::kDate;
  if (IsAmong(name, " DATETIME YMDHMS ")) return TimeUnit::kTimestamp;
  return IsAmong(name, " TIME DTIME MTIME ") ? TimeUnit::kTime : TimeUnit::kNone;
}

TimeUnit SasUnit(std::string_view name) {
  constexpr std::string_view kDates =
      " date day downame b8601da e8601da is8601da eurdfdd eurdfde eurdfmy eurdfwdx eurdfwkx julday "
      "julian minguo monname month monyy nengo nldate nldatew qtr qtrr weekdate weekdatx weekday "
      "weeku weekv weekw worddate worddatx year yymon ";
  // These may end in a letter that names the separator.
  constexpr std::string_view kSeparated = " ddmmyy mmddyy mmyy yymm yymmdd yyq yyqr ";
  constexpr std::string_view kTimestamps =
      " dateampm datetime dtdate dtmonyy dtwkdatx dtyear dtyyqc b8601dn b8601dt b8601dz e8601dn "
      "e8601dt e8601dz is8601dn is8601dt is8601dz eurdfdt mdyampm nldatm ";
  constexpr std::string_view kTimes =
      " hhmm hour mmss time timeampm tod b8601tm e8601tm is8601tm nltime ";
  const bool separator = !name.empty() && std::string_view("bcdnps").find(name.back()) != name.npos;
  if (IsAmong(name, kDates) || IsAmong(name, kSeparated) ||
      (separator && IsAmong(name.substr(0, name.size() - 1), kSeparated))) {
    return TimeUnit::kDate;
  }
  if (IsAmong(name, kTimestamps)) return TimeUnit::kTimestamp;
  return IsAmong(name, kTimes) ? TimeUnit::kTime : TimeUnit::kNone;
}

void SpellPeriod(double stored, Period period, std::string& out) {
  const auto per_year = static_cast<double>(period.per_year);
  const double years = std::floor(stored / per_year);
  if (stored != std::floor(stored) || years < -kFirstYear || years + kFirstYear > 9999) {
    return SpellReal(stored, out);
  }
  out += fmt::format("{:04}{}{:0{}}", static_cast<int64_t>(years) + kFirstYear, period.letter,
                     static_cast<int64_t>(stored - years * per_year) + 1,
                     period.letter == '-' ? 2 : 1);
}

std::optional<double> ReadPeriod(std::string_view cell, Period period) {
  if (cell.size() < 6 || cell[4] != period.letter) return std::nullopt;
  const auto year = ReadInteger(cell.substr(0, 4));
  const auto part = ReadInteger(cell.substr(5));
  if (!year || !part || *part < 1 || *part > period.per_year) return std::nullopt;
  return static_cast<double>((*year - kFirstYear) * period.per_year + *part - 1);
}

/// In seconds, from "07:02" or "-30:00:00.5".
std::optional<double> ReadClock(std::string_view cell) {
  const bool negative = cell.starts_with('-');
  std::string text(cell.substr(negative ? 1 : 0));
  if (std::ranges::count(text, ':') == 1) text += ":00";
  const std::optional<Instant> time = ReadTime(text);
  if (!time) return std::nullopt;
  const double seconds =
      static_cast<double>(time->seconds) + static_cast<double>(time->nanos) / 1e9;
  return negative ? -seconds : seconds;
}

}  // namespace

TimeUnit TimeUnitOf(const ColumnInfo& column) {
  if (column.type == kStringType) return TimeUnit::kNone;
  if (column.dialect == Dialect::kStata) return StataUnit(column.format);
  if (column.dialect == Dialect::kSpss) return SpssUnit(SpssFormatName(column.format));
  return column.dialect == Dialect::kSas ? SasUnit(SasFormatName(column.format)) : TimeUnit::kNone;
}

bool ShowsMonths(const ColumnInfo& column) {
  return column.dialect == Dialect::kSpss && IsAmong(SpssFormatName(column.format), " MOYR QYR ");
}

std::string SasFormatName(std::string_view format) {
  return AsciiLower(format.substr(0, format.find_last_not_of("0123456789.") + 1));
}

void SpellStoredTime(double stored, Dialect dialect, TimeUnit unit, std::string& out) {
  if (unit == TimeUnit::kNone) return SpellReal(stored, out);
  if (unit >= TimeUnit::kWeek) return SpellPeriod(stored, PeriodOf(unit), out);
  double seconds = stored;
  if (dialect != Dialect::kSpss && unit == TimeUnit::kDate) seconds *= kSecondsPerDay;
  if (dialect == Dialect::kStata && unit != TimeUnit::kDate) seconds /= 1000;
  // Stata has no durations: its times of day are moments of its first day.
  if (unit == TimeUnit::kTime &&
      (dialect != Dialect::kStata || (stored >= 0 && stored < kMillisecondsPerDay))) {
    if (seconds < 0) out += '-';
    return SpellTime(Instant::FromSeconds(std::abs(seconds)), out);
  }
  SpellInstant(Instant::FromSeconds(seconds - static_cast<double>(Epoch(dialect))), out);
}

std::optional<double> ReadStoredTime(std::string_view cell, Dialect dialect, TimeUnit unit) {
  const bool stata = dialect == Dialect::kStata;
  if (unit == TimeUnit::kMonth && !stata) {
    return ReadStoredTime(std::string(cell) + "-01", dialect, TimeUnit::kDate);
  }
  if (unit >= TimeUnit::kWeek) return stata ? ReadPeriod(cell, PeriodOf(unit)) : std::nullopt;
  if (unit == TimeUnit::kTime) {
    const std::optional<double> seconds = ReadClock(cell);
    if (!stata) return seconds;
    if (seconds && *seconds >= 0 && *seconds < kSecondsPerDay) return std::round(*seconds * 1000);
  }
  const std::optional<Instant> instant = ReadInstant(cell);
  if (!instant) return std::nullopt;
  const auto seconds = static_cast<double>(instant->seconds + Epoch(dialect));
  const auto nanos = static_cast<double>(instant->nanos);
  if (!stata) return seconds + nanos / 1e9;
  return unit == TimeUnit::kDate ? seconds / kSecondsPerDay : seconds * 1000 + nanos / 1e6;
}

}  // namespace twofold
