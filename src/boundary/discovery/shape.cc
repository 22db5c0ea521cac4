#include "boundary/discovery/shape.h"

#include <algorithm>
#include <chrono>

#include "base/text.h"

namespace twofold {
namespace {

// A number is stored as its digits times kExponents, plus its exponent above kLeastExponent.
constexpr int kLeastExponent = -16;
constexpr int kExponents = 32;
/// A longer cell is text.
constexpr size_t kLongestScalar = 64;

int64_t FloorDivide(int64_t value, int64_t by) { return value / by - (value % by < 0 ? 1 : 0); }

/// Whether a number is as 99998 or 88888 is.
bool IsLongCode(int64_t mantissa) {
  int64_t rest = std::abs(mantissa) / 10;
  const int64_t digit = rest % 10;
  while (rest > 0 && rest % 10 == digit) rest /= 10;
  return rest == 0 && digit >= 7;
}

/// The number rounded down to four digits.
int64_t PointOf(Number number) {
  const bool whole = IsLongCode(number.mantissa) && std::abs(number.mantissa) < kMaxUnits;
  while ((!whole && std::abs(number.mantissa) >= 10'000) || number.exponent < kLeastExponent) {
    number.mantissa = FloorDivide(number.mantissa, 10);
    ++number.exponent;
  }
  return number.mantissa * kExponents + std::min(number.exponent - kLeastExponent, kExponents - 1);
}

Number NumberAt(int64_t point) {
  const int64_t mantissa = FloorDivide(point, kExponents);
  return {mantissa, static_cast<int>(point - mantissa * kExponents) + kLeastExponent};
}

/// Binary fractions come with up to 17 digits, of which seven say all that a bin can.
size_t DecimalsOf(const Number& number) {
  int size = number.exponent;
  for (int64_t rest = number.mantissa; rest != 0; rest /= 10) ++size;
  return std::clamp(-number.exponent, 0, std::clamp(7 - size, size < 12 ? 2 : 0, kMaxDigits));
}

int64_t NumberIn(std::string_view digits) {
  int64_t number = 0;
  for (const char digit : digits) number = 10 * number + (digit - '0');
  return number;
}

}  // namespace

CellKind Shape::Add(std::string_view cell, uint64_t people) {
  const CellKind kind = Judge(cell, people);
  Add(kind, people);
  return kind;
}

CellKind Shape::Judge(std::string_view cell, uint64_t people) {
  const auto digits = static_cast<size_t>(std::ranges::count_if(cell, IsDigit));
  if (digits == 0 || cell.size() > kLongestScalar) return CellKind::kText;
  if (digits == cell.size() && digits <= 18) return AddDigits(cell, people);
  // Identifiers such as P00417 are many, and no month's name is so short.
  if (cell.size() > 2 && cell[0] >= 'A' && cell[0] <= 'z' && (IsDigit(cell[1]) || IsDigit(cell[2])))
    return CellKind::kText;
  if (const std::optional<CellKind> kind = AddNumber(cell, people)) return *kind;
  const bool has_colon = cell.find(':') != std::string_view::npos;
  // Oracle writes the time after a date with dots.
  const bool timed = has_colon || digits > 8;
  const std::optional<int64_t> time = timed ? ParseTime(cell) : std::nullopt;
  if (time) points_[kClock][std::min(*time, kMinutesInDay - 1)] += people;
  if (const std::optional<int64_t> length = has_colon ? ParseDuration(cell) : std::nullopt) {
    const int64_t step = std::abs(*length) < 3600 ? 1 : std::abs(*length) < 360'000 ? 60 : 3600;
    points_[kLength][FloorDivide(std::clamp<int64_t>(*length, -1e8, 1e8), step) * step] += people;
    return time ? CellKind::kTime : CellKind::kDuration;
  }
  if (AddDate(cell, people)) return time.value_or(0) > 0 ? CellKind::kTimestamp : CellKind::kDate;
  if (time) return CellKind::kTime;
  if (digits > 6) return CellKind::kText;
  const std::optional<int64_t> month = ParseMonth(cell, std::nullopt, near_year_);
  if (!month) return CellKind::kText;
  points_[kMonths][*month] += people;
  if (const auto day = ParsePartialDate(cell, near_year_)) AddDay(kAnyOrder, *day, people);
  return CellKind::kMonth;
}

CellKind Shape::AddDigits(std::string_view cell, uint64_t people) {
  const int64_t number = NumberIn(cell);
  points_[kPlain][PointOf({number})] += people;
  for (std::vector<uint64_t>& decimals : decimals_) decimals[0] += people;
  const auto is_year = [](int64_t year) { return year >= 1850 && year < 2100; };
  const auto is_month = [](int64_t month) { return month >= 1 && month <= 12; };
  CellKind kind = cell.size() > 1 && cell[0] == '0' ? CellKind::kPadded : CellKind::kWhole;
  if (cell.size() == 4 && is_year(number))
    AddDay(kAnyOrder, ParsePartialDate(cell).value(), people);
  const bool dated = cell.size() == 6 || (cell.size() == 8 && is_year(number / 10'000));
  if (dated && is_month(number / 100 % 100) && number % 100 <= 31) {
    if (const auto day = ParseDate(cell, DateOrder::kYearMonthDay, near_year_)) {
      AddDay(cell.size() == 8 ? kAnyOrder : kYmd, *day, people);
      kind = CellKind::kDigitDate;
    }
  }
  if (cell.size() != 6 || !is_year(number / 100) || !is_month(number % 100)) return kind;
  points_[kMonths][(number / 100 - 1970) * 12 + number % 100 - 1] += people;
  return CellKind::kDigitMonth;
}

std::optional<CellKind> Shape::AddNumber(std::string_view cell, uint64_t people) {
  const bool marked = cell.find_first_of(".,") != std::string_view::npos;
  const std::optional<Number> point = ParseNumber(cell, '.');
  const std::optional<Number> comma = marked ? ParseNumber(cell, ',') : point;
  if (!point && !comma) return std::nullopt;
  if (point) points_[marked ? kPoint : kPlain][PointOf(*point)] += people;
  if (comma && marked) points_[kComma][PointOf(*comma)] += people;
  if (point) decimals_[0][DecimalsOf(*point)] += people;
  if (comma) decimals_[1][DecimalsOf(*comma)] += people;
  if (!point || !comma) marks_[point ? 0 : 1] += people;
  if (cell.size() > 1 && cell[0] == '0' && IsDigit(cell[1])) return CellKind::kPadded;
  return marked || point->exponent < 0 ? CellKind::kDecimal : CellKind::kWhole;
}

bool Shape::AddDate(std::string_view cell, uint64_t people) {
  if (cell.size() > 4 && std::ranges::all_of(cell.substr(0, 4), IsDigit) && !IsDigit(cell[4])) {
    const std::optional<int64_t> day = ParseDate(cell, std::nullopt);
    if (day) AddDay(kAnyOrder, *day, people);
    return day.has_value();
  }
  std::array<std::optional<int64_t>, 3> days;
  for (size_t order = 0; order < days.size(); ++order) {
    days[order] = ParseDate(cell, static_cast<DateOrder>(order), near_year_);
    if (days[order]) AddDay(static_cast<Reading>(kYmd + order), *days[order], people);
  }
  const auto readings = std::ranges::count_if(days, [](auto day) { return day.has_value(); });
  if (readings == 1) {
    orders_[std::ranges::find_if(days, [](auto day) { return day.has_value(); }) - days.begin()] +=
        people;
  } else if (readings > 1 && !ParseDate(cell, std::nullopt, near_year_)) {
    orders_.back() += people;
  }
  return readings > 0;
}

void Shape::AddDay(Reading reading, int64_t day, uint64_t people) {
  using std::chrono::sys_days, std::chrono::year;
  const std::chrono::year_month_day date{sys_days(std::chrono::days(day))};
  const bool far = date.year() < year(1800) || date.year() >= year(2200);
  if (far && date != date.year() / 12 / 31)
    day = sys_days(date.year() / 1 / 1).time_since_epoch().count();
  points_[reading][day] += people;
}

Shape& Shape::operator+=(const Shape& other) {
  const auto add = [](std::vector<uint64_t>& sum, const std::vector<uint64_t>& more) {
    std::ranges::transform(sum, more, sum.begin(), std::plus());
  };
  add(kinds_, other.kinds_);
  add(marks_, other.marks_);
  add(orders_, other.orders_);
  for (size_t mark = 0; mark < decimals_.size(); ++mark)
    add(decimals_[mark], other.decimals_[mark]);
  for (size_t reading = 0; reading < points_.size(); ++reading) {
    for (const auto& [point, people] : other.points_[reading]) points_[reading][point] += people;
  }
  return *this;
}

std::map<int64_t, uint64_t> Shape::On(const Scale& scale) const {
  std::vector<Reading> readings = {kPlain, scale.decimal == ',' ? kComma : kPoint};
  if (scale.type == ColumnType::kMonth) readings = {kMonths};
  if (scale.type == ColumnType::kTime) readings = {kClock};
  if (scale.type == ColumnType::kDuration) readings = {kLength};
  if (scale.type == ColumnType::kDate) {
    // Dates that need no order, such as 5 May 2024, read in this one as in any.
    const auto order = static_cast<int>(scale.order.value_or(DateOrder::kDayMonthYear));
    readings = {kAnyOrder, static_cast<Reading>(kYmd + order)};
  }
  std::map<int64_t, uint64_t> found;
  for (const Reading reading : readings) {
    for (const auto& [point, people] : points_[reading])
      found[reading <= kComma ? NumberAt(point).Units(scale.digits) : point] += people;
  }
  return found;
}

}  // namespace twofold
