#include "inspect/draft/scale.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <set>

#include "base/fail.h"
#include "base/names.h"
#include "base/text.h"
#include "inspect/draft/bins.h"
#include "inspect/draft/identifiers.h"
#include "inspect/draft/special_codes.h"
#include "schema/spellings.h"

namespace twofold {
namespace {

constexpr int64_t kLastDay = 2'932'895;  // 9999-12-30, so that an edge can follow it.
constexpr int64_t kLastMonth = 96'358;   // 9999-11.

/// Whether a reading takes most kinds of cell in a column, and leaves only codes. A cell that
/// `is_slip` would be read under another notation.
template <typename Test>
bool LeavesOnlyCodes(const Shape::Range& range, const ColumnProfile& profile, Test is_slip) {
  if (!range.holds || range.least > range.most) return false;
  if (profile.values && 3 * range.misfits.size() > profile.values->cells.size()) return false;
  return std::ranges::all_of(range.misfits, [&](const auto& misfit) {
    return misfit.second >= profile.min_count && IsTextCode(misfit.first, misfit.second) &&
           !is_slip(misfit.first);
  });
}

bool IsSomeDate(std::string_view cell) {
  return std::ranges::any_of(kDateReadings,
                             [&](auto order) { return ParseDate(cell, order).has_value(); });
}

std::chrono::year_month_day CalendarDay(int64_t days) {
  return std::chrono::sys_days(std::chrono::days(days));
}

int64_t DayNumber(std::chrono::sys_days day) { return day.time_since_epoch().count(); }

int64_t Today() {
  return DayNumber(std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now()));
}

/// The least and the greatest of the middle 90% of `values`, which holds no far code.
std::pair<int64_t, int64_t> Bulk(std::vector<int64_t> values) {
  std::ranges::sort(values);
  return {values[values.size() / 20], values[values.size() - 1 - values.size() / 20]};
}

/// Numbers such as 930101 are dates only if they use the days of the month as dates do.
bool DigitsAreDates(const ColumnProfile& profile, size_t reading) {
  std::set<std::chrono::day> days;
  std::vector<int64_t> dates;
  for (size_t i = 0; i < profile.sample.size(); ++i) {
    const auto value = ParseDate(profile.sample[i], kDateReadings[reading]);
    if (!value || profile.sample[i].starts_with("9999")) continue;
    days.insert(CalendarDay(*value).day());
    dates.push_back(*value);
  }
  if (days.size() <= 12) return false;
  const auto [first, last] = Bulk(std::move(dates));
  return last - first > 31 && last - first < 150 * 365;
}

/// The place in `kDateReadings` of the way to read this column as dates, if there is one.
std::optional<size_t> ChooseDateReading(const TableProfile& table, size_t position) {
  const ColumnProfile& profile = table.columns[position];
  const bool digits = NumberScale(profile).has_value();
  const auto works = [&](size_t reading) {
    return LeavesOnlyCodes(profile.shape.dates[reading], profile, IsSomeDate) &&
           (!digits || DigitsAreDates(profile, reading));
  };
  const std::optional<DateOrder> stated = table.info.notation.date_order;
  if (stated) {
    const size_t reading = std::ranges::find(kDateReadings, stated) - kDateReadings.begin();
    if (!works(reading)) return std::nullopt;
    return works(0) ? 0 : reading;
  }
  if (works(0)) return 0;
  if (digits && works(1)) return 1;
  std::optional<size_t> only;
  for (size_t reading = 1; reading < kDateReadings.size(); ++reading) {
    if (!works(reading)) continue;
    if (only && digits) return std::nullopt;
    if (only) {
      FailInput(
          "{}, {}: the order of day, month and year in these dates is unclear.\nGive it "
          "with {} dmy, mdy or ymd.",
          table.info.source, table.info.Called(position),
          table.info.notation.takes_options ? Option("date-order") : "`date_order` in a schema:");
    }
    only = reading;
  }
  return only;
}

/// Numbers such as 202108 are months only if they lie in the years that people have records of.
bool HoldsMonths(const ColumnProfile& profile) {
  if (!LeavesOnlyCodes(profile.shape.months, profile, IsSomeDate)) return false;
  if (!profile.shape.numbers.holds) return true;
  return profile.shape.months.least >= (1850 - 1970) * 12 && profile.shape.numbers.least >= 1850 &&
         profile.shape.months.most < (2100 - 1970) * 12;
}

bool NamesBirth(std::string_view name) {
  const std::string folded = Folded(name);
  return std::ranges::any_of(
      std::array{"birth", "born", "dob", "geburt", "naiss", "nacim", "nasc", "出生"},
      [&](const char* part) { return folded.find(part) != std::string::npos; });
}

/// The last of the hundred years that two-digit `years` mean. It is this year, unless another
/// brings them much closer together, and never a later one for births.
int LastYearMeant(const std::set<int>& years, bool births) {
  constexpr int kFarthestAhead = 20;
  constexpr int kFarthestAgo = 30;
  constexpr int kMuchCloser = 10;
  const auto span = [&](int last) {
    const auto back = [last](int year) { return ((last - year) % 100 + 100) % 100; };
    const auto [latest, earliest] = std::ranges::minmax(years, {}, back);
    return back(earliest) - back(latest);
  };
  const int now = static_cast<int>(CalendarDay(Today()).year());
  int best = now;
  const auto consider = [&](int last) { best = span(last) < span(best) ? last : best; };
  for (int ahead = 1; ahead <= kFarthestAhead && !births; ++ahead) consider(now + ahead);
  for (int ago = 1; ago <= kFarthestAgo; ++ago) consider(now - ago);
  return span(best) + kMuchCloser <= span(now) ? best : now;
}

/// What the codes "<0.5" and ">200" say of the numbers beside them.
Limits LimitsOfCodes(const Column& column, const Notation& notation, Limits limits) {
  std::set<int64_t> below;
  std::set<int64_t> above;
  for (const std::string& code : column.special) {
    const std::string_view number =
        std::string_view(code).substr(code.starts_with("<=") || code.starts_with(">=") ? 2 : 1);
    const std::optional<int64_t> units = ParseUnits(number, column, notation);
    if (units && code[0] == '<') below.insert(*units);
    if (units && code[0] == '>') above.insert(*units);
  }
  if (!below.empty()) limits.least = *below.begin();
  if (!above.empty()) limits.most = *above.rbegin();
  return limits;
}

/// The bounds that the bins around the `sorted` values of `column` may not pass.
Limits LimitsOf(const Column& column, std::span<const int64_t> sorted, const Notation& notation) {
  if (column.type == ColumnType::kTime) return {0, kMinutesInDay - 1};
  if (column.numeric()) {
    const Limits coded = LimitsOfCodes(column, notation, {});
    return {coded.least <= sorted.front() ? coded.least : Limits().least,
            coded.most >= sorted.back() ? coded.most : Limits().most};
  }
  // Ending with the last month keeps dates out of the future, with no look at the clock.
  if (column.type == ColumnType::kMonth) return {.most = std::min(sorted.back(), kLastMonth)};
  const std::chrono::year_month_day last = CalendarDay(sorted.back());
  const int64_t month_end = DayNumber(last.year() / last.month() / std::chrono::last);
  const bool births = NamesBirth(column.name) && sorted[sorted.size() / 2] < Today();
  return {.most = std::min(month_end, births ? Today() : kLastDay)};
}

/// A special number as the table spells it, if a schema reads that alike.
std::string SpellSpecial(int64_t units, const ColumnProfile& profile, const Column& column) {
  for (size_t i = 0; column.numeric() && i < profile.sample.size(); ++i) {
    if (ExactUnits(profile.sample[i], column) == units) return std::string(profile.sample[i]);
  }
  return FormatUnits(units, column);
}

}  // namespace

std::optional<Scale> NumberScale(const ColumnProfile& profile) {
  const Shape::Range& range = profile.shape.numbers;
  const auto is_number = [](std::string_view cell) {
    return ParseNumber(cell, '.') || ParseNumber(cell, ',');
  };
  if (!LeavesOnlyCodes(range, profile, is_number)) return std::nullopt;
  // Binary fractions come with up to 17 digits, of which seven say all that a bin can.
  const double size = std::max({std::abs(range.least), std::abs(range.most), 1e-9});
  const int useful = 7 - static_cast<int>(std::ceil(std::log10(std::min(size, 1e18))));
  const int digits =
      std::min({profile.shape.decimals, std::max(useful, size < 1e12 ? 2 : 0), kMaxDigits});
  return Scale{{.type = digits > 0 ? ColumnType::kDecimal : ColumnType::kInteger, .digits = digits},
               &range};
}

std::optional<Scale> FindScale(const TableProfile& table, size_t position) {
  const ColumnProfile& profile = table.columns[position];
  const Shape& shape = profile.shape;
  if (const std::optional<size_t> reading = ChooseDateReading(table, position)) {
    return Scale{{.type = ColumnType::kDate, .date_order = kDateReadings[*reading]},
                 &shape.dates[*reading]};
  }
  if (HoldsMonths(profile)) return Scale{{.type = ColumnType::kMonth}, &shape.months};
  if (LeavesOnlyCodes(shape.times, profile, IsSomeDate)) {
    return Scale{{.type = ColumnType::kTime}, &shape.times};
  }
  return NumberScale(profile);
}

std::vector<int64_t> SortedUnits(const ColumnProfile& profile, const Scale& scale,
                                 const Notation& notation, std::string_view name) {
  const Column& column = scale.column;
  const TextColumn& sample = profile.sample;
  const std::optional<DateOrder> order =
      notation.date_order ? notation.date_order : column.date_order;
  std::vector<int64_t> units;
  std::vector<size_t> short_rows;
  std::set<int> short_years;
  for (size_t i = 0; i < sample.size(); ++i) {
    const std::optional<int64_t> value = ParseUnits(sample[i], column, notation);
    if (!value) continue;
    if (column.type == ColumnType::kDate && ParseDate(sample[i], order, 2190) != value) {
      short_rows.push_back(i);
      short_years.insert(static_cast<int>(CalendarDay(*value).year()));
    } else {
      units.push_back(*value);
    }
  }
  if (!short_rows.empty()) {
    const int middle = LastYearMeant(short_years, NamesBirth(name)) - 49;
    for (const size_t i : short_rows) {
      if (const auto value = ParseDate(sample[i], order, middle)) units.push_back(*value);
    }
  }
  std::ranges::sort(units);
  if (!short_rows.empty() && !units.empty()) return units;
  const auto extreme = [&](double value) {
    constexpr auto kLimit = static_cast<double>(kMaxUnits);
    return static_cast<int64_t>(
        std::clamp(std::floor(value * std::pow(10.0, column.digits) + 1e-6), -kLimit, kLimit));
  };
  const int64_t least = extreme(scale.range->least);
  const int64_t most = extreme(scale.range->most);
  if (units.empty() || least < units.front()) units.insert(units.begin(), least);
  if (most > units.back()) units.push_back(most);
  return units;
}

std::string SetBins(const ColumnProfile& profile, const Scale& scale, std::vector<int64_t> units,
                    const std::vector<std::string>& missing, const Notation& notation,
                    Column& column) {
  column.type = scale.column.type;
  column.digits = scale.column.digits;
  column.date_order = scale.column.date_order;
  std::vector<int64_t> codes = FindSpecialUnits(units, column);
  // A schema cannot name a number that is too large for an edge.
  std::erase_if(codes, [&](int64_t code) {
    return std::abs(code) >= kMaxUnits ||
           std::ranges::equal_range(units, code).size() < profile.min_count;
  });
  std::erase_if(units, [&](int64_t value) { return std::ranges::binary_search(codes, value); });
  for (const int64_t code : codes) column.special.push_back(SpellSpecial(code, profile, column));
  std::set<std::string> texts;
  for (const auto& [cell, rows] : scale.range->misfits) texts.insert(Normalized(cell));
  const MissingSpellings spellings(missing, notation.decimal);
  for (const auto& [cell, rows] : profile.blanks) {
    if (!spellings.Has(cell)) texts.insert(cell);
  }
  column.special.insert(column.special.end(), texts.begin(), texts.end());

  column.bins =
      ChooseBins(units, column.type, LimitsOf(column, units, notation), profile.min_count);
  RemoveReservedBins(missing, column);
  std::string remark;
  if (!column.special.empty()) {
    remark =
        "The codes in `special` are published as they are. Move one that means no answer to "
        "`missing`, with `nullable = true`. ";
  }
  if (units.front() < column.bins.front() || units.back() >= column.bins.back()) {
    remark += "A few values lie far from the rest, and count as being in the nearest bin.";
  }
  return std::string(Trim(remark));
}

}  // namespace twofold
