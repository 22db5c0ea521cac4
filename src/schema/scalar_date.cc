#include <algorithm>
#include <array>
#include <chrono>

#include "base/text.h"
#include "schema/scalar.h"

namespace twofold {
namespace {

constexpr std::array<std::string_view, 12> kMonths = {
    "january", "february", "march",     "april",   "may",      "june",
    "july",    "august",   "september", "october", "november", "december"};
constexpr std::array<std::string_view, 7> kWeekdays = {
    "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"};

/// A run of digits, or a month's name, which has width 0.
struct Field {
  int value = 0;
  size_t width = 0;
};
using Fields = std::array<Field, 3>;

/// Where each DateOrder has its year, month and day.
constexpr std::array<std::array<size_t, 3>, 3> kPlaces = {{{0, 1, 2}, {2, 1, 0}, {2, 0, 1}}};

bool IsLetter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

std::string_view TakeWhile(std::string_view& text, bool (*test)(char)) {
  const std::string_view run(text.begin(), std::ranges::find_if_not(text, test));
  text.remove_prefix(run.size());
  return run;
}

Field Digits(std::string_view digits) {
  Field field{.width = digits.size()};
  for (const char digit : digits) field.value = field.value * 10 + (digit - '0');
  return field;
}

/// The place, from 1, of the name that `word` spells or abbreviates; 0 if there is none.
int FindWord(std::string_view word, std::span<const std::string_view> names) {
  if (word.size() < 3) return 0;
  const std::string folded = Folded(word);
  for (size_t i = 0; i < names.size(); ++i) {
    if (names[i].starts_with(folded)) return static_cast<int>(i + 1);
  }
  return 0;
}

void SkipSeparators(std::string_view& text) {
  TakeWhile(text, [](char c) { return c == '-' || c == '/' || c == '.' || c == ',' || c == ' '; });
  for (const std::string_view mark : {"年", "月", "日"}) {
    if (text.starts_with(mark)) text.remove_prefix(mark.size());
  }
}

/// Whether what follows a date is nothing, or a time of day. It leaves `text` at that time. SAS
/// puts a colon before it, and Oracle writes it with dots.
bool IsTimeOrNothing(std::string_view& text) {
  if (text.starts_with("日")) text.remove_prefix(std::string_view("日").size());
  if (text.empty()) return true;
  if (TakeWhile(text, [](char c) { return c == 'T' || c == ' ' || c == ',' || c == ':'; }).empty())
    return false;
  std::string_view rest = text;
  const size_t hour = TakeWhile(rest, IsDigit).size();
  return (hour == 1 || hour == 2) && rest.size() >= 3 && (rest[0] == ':' || rest[0] == '.') &&
         IsDigit(rest[1]);
}

/// Leaves `text` at the time of day, if there is one.
std::optional<Fields> SplitFields(std::string_view& text, size_t wanted = 3) {
  Fields fields;
  for (size_t count = 0; count < wanted;) {
    if (const std::string_view word = TakeWhile(text, IsLetter); !word.empty()) {
      const int month = FindWord(word, kMonths);
      const bool ordinal = word == "st" || word == "nd" || word == "rd" || word == "th";
      if (month != 0) {
        fields[count++] = {.value = month};
      } else if (count == 0 ? FindWord(word, kWeekdays) == 0 : !ordinal) {
        return std::nullopt;
      }
    } else {
      const std::string_view digits = TakeWhile(text, IsDigit);
      if (digits.empty() || digits.size() > 4) return std::nullopt;
      fields[count++] = Digits(digits);
    }
    if (count < wanted) SkipSeparators(text);
  }
  return IsTimeOrNothing(text) ? std::optional(fields) : std::nullopt;
}

/// Divides 20240229 or 240229 as `order` would.
Fields SplitCompact(std::string_view digits, size_t order) {
  Fields fields;
  for (size_t i = 0; i < fields.size(); ++i) {
    const size_t width = i == kPlaces[order][0] && digits.size() == 8 - 2 * i ? 4 : 2;
    fields[i] = Digits(digits.substr(0, width));
    digits.remove_prefix(width);
  }
  return fields;
}

std::optional<int64_t> Read(const Fields& fields, size_t order, int near_year) {
  const auto [year_at, month_at, day_at] = kPlaces[order];
  Field year = fields[year_at];
  const Field month = fields[month_at];
  const Field day = fields[day_at];
  if ((year.width != 2 && year.width != 4) || month.width > 2 || day.width == 0 || day.width > 2) {
    return std::nullopt;
  }
  if (year.width == 2) year.value += (near_year + 49 - year.value) / 100 * 100;
  const auto date = std::chrono::year(year.value) / month.value / day.value;
  if (!date.ok()) return std::nullopt;
  return std::chrono::sys_days(date).time_since_epoch().count();
}

/// Takes the minutes and any seconds that follow the hours, each after a `mark`, as seconds.
std::optional<int64_t> TakeMinutes(std::string_view& text, char mark) {
  const auto take = [&]() -> std::optional<int64_t> {
    if (text.size() < 3 || text[0] != mark || !IsDigit(text[1]) || !IsDigit(text[2]))
      return std::nullopt;
    const int value = Digits(text.substr(1, 2)).value;
    text.remove_prefix(3);
    return value;
  };
  const std::optional<int64_t> minutes = take();
  if (minutes.value_or(60) >= 60) return std::nullopt;
  const std::optional<int64_t> seconds = take();
  if (seconds && text.starts_with('.'))
    TakeWhile(text, [](char c) { return c == '.' || IsDigit(c); });
  return 60 * *minutes + std::min<int64_t>(seconds.value_or(0), 59);
}

/// Removes the date before a time of day. Returns whether there was one.
bool SkipDate(std::string_view& text) {
  const auto is_date = [&](DateOrder order) { return ParseDate(text, order).has_value(); };
  if (!is_date(DateOrder::kDayMonthYear) && !is_date(DateOrder::kMonthDayYear)) return false;
  if (std::string_view rest = text; TakeWhile(rest, IsDigit).size() >= 6) {
    text = rest;
    return IsTimeOrNothing(text);
  }
  return SplitFields(text).has_value();
}

}  // namespace

std::optional<int64_t> ParseDate(std::string_view text, std::optional<DateOrder> order,
                                 int near_year) {
  std::string_view rest = text;
  const std::string_view digits = TakeWhile(rest, IsDigit);
  const bool compact = (digits.size() == 6 || digits.size() == 8) && IsTimeOrNothing(rest);
  const std::optional<Fields> fields = compact ? Fields() : SplitFields(text);
  if (!fields) return std::nullopt;
  const auto read = [&](size_t as) {
    return Read(compact ? SplitCompact(digits, as) : *fields, as, near_year);
  };
  constexpr auto kYearFirst = static_cast<size_t>(DateOrder::kYearMonthDay);
  if (digits.size() == 4) return read(kYearFirst);
  // In any other order, 20120112 would lie before the year 1232.
  if (digits.size() == 8 && (digits.starts_with("19") || digits.starts_with("20"))) {
    if (const auto date = read(kYearFirst)) return date;
  }
  const bool named = !compact && std::ranges::any_of(*fields, [](Field f) { return f.width == 0; });
  if (order) {
    // A stated order binds dates in figures: 13/01/2024 under mdy is a mistake, not 13 January.
    const auto date = read(static_cast<size_t>(*order));
    if (date || !(named || digits.size() == 8)) return date;
  }
  std::optional<int64_t> only;
  // Nobody means the year 2005 by 05-Jan-24.
  for (size_t as = named ? kYearFirst + 1 : 0; as < kPlaces.size(); ++as) {
    const auto date = read(as);
    if (date && only && date != only) return std::nullopt;
    if (date) only = date;
  }
  return only;
}

std::optional<int64_t> ParseMonth(std::string_view text, std::optional<DateOrder> order,
                                  int near_year) {
  std::string_view both = text;
  if (both.ends_with("月")) both.remove_suffix(std::string_view("月").size());
  const bool compact = both.size() == 6 && std::ranges::all_of(both, IsDigit);
  // Statistical offices and Stata write 2024M02.
  const bool lettered = both.size() > 5 && (both[4] == 'm' || both[4] == 'M') && IsDigit(both[5]);
  const std::string spaced =
      compact || lettered
          ? std::string(both.substr(0, 4)).append(" ").append(both.substr(compact ? 4 : 5))
          : std::string(both);
  std::optional<int64_t> days;
  both = spaced;
  if (const std::optional<Fields> fields = SplitFields(both, 2)) {
    const bool year_first = (*fields)[0].width == 4;
    const Field year = (*fields)[year_first ? 0 : 1];
    const Field month = (*fields)[year_first ? 1 : 0];
    // 05/11 could be either way round.
    if (year.width == 4 || month.width == 0) days = Read({year, month, {1, 1}}, 0, near_year);
  }
  if (!days) days = ParseDate(text, order, near_year);
  if (!days) return std::nullopt;
  const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(*days))};
  return (date.year() / date.month() - std::chrono::year(1970) / 1).count();
}

std::optional<int64_t> ParsePartialDate(std::string_view text, int near_year) {
  if (text.size() == 4 && std::ranges::all_of(text, IsDigit)) {
    return text >= "1800" && text < "2200" ? Read({Digits(text), {7, 1}, {1, 1}}, 0, near_year)
                                           : std::nullopt;
  }
  // Six digits may be a date whose order is unclear, and so may 2024.02 be a number.
  if (text.find_first_not_of("0123456789.") == std::string_view::npos) return std::nullopt;
  const std::optional<int64_t> month = ParseMonth(text, std::nullopt, near_year);
  if (!month || ParseDate(text, std::nullopt, near_year)) return std::nullopt;
  const auto middle = (std::chrono::year(1970) / 1 + std::chrono::months(*month)) / 15;
  return std::chrono::sys_days(middle).time_since_epoch().count();
}

std::optional<int64_t> ParseSecondOfDay(std::string_view text) {
  const bool dated = text.find(':') > 2;
  if (dated && !SkipDate(text)) return std::nullopt;
  const Field hours = Digits(TakeWhile(text, IsDigit).substr(0, 3));
  if (hours.width == 0 || hours.width > 2) return std::nullopt;
  const std::optional<int64_t> seconds =
      TakeMinutes(text, dated && text.starts_with('.') ? '.' : ':');
  if (!seconds) return std::nullopt;
  int64_t hour = hours.value;
  std::string suffix = text.empty() ? "" : Folded(text);
  std::erase(suffix, '.');
  if (suffix == "am" || suffix == "pm") {
    if (hour < 1 || hour > 12) return std::nullopt;
    hour = hour % 12 + (suffix == "pm" ? 12 : 0);
  } else if (!suffix.empty() && suffix != "z" && suffix != "utc") {
    const bool offset = dated && (suffix[0] == '+' || suffix[0] == '-') &&
                        suffix.find_first_not_of("0123456789:", 1) == std::string::npos;
    if (!offset) return std::nullopt;
  }
  const int64_t time = hour * 3600 + *seconds;
  return time / 60 <= kMinutesInDay ? std::optional(time) : std::nullopt;
}

std::optional<int64_t> ParseTime(std::string_view text) {
  const std::optional<int64_t> second = ParseSecondOfDay(text);
  return second ? std::optional(*second / 60) : std::nullopt;
}

std::optional<int64_t> ParseDuration(std::string_view text) {
  constexpr size_t kMostDigits = 7;
  const int64_t sign = text.starts_with('-') ? -1 : 1;
  if (sign < 0) text.remove_prefix(1);
  std::string_view hours = TakeWhile(text, IsDigit);
  std::optional<int64_t> days;
  if (text.starts_with(" day") && !hours.empty() && hours.size() <= kMostDigits) {
    days = Digits(hours).value;
    text.remove_prefix(std::string_view(" day").size());
    TakeWhile(text, [](char c) { return c == 's' || c == ',' || c == ' ' || c == '+'; });
    hours = TakeWhile(text, IsDigit);
  }
  if (hours.empty() || hours.size() > kMostDigits) return std::nullopt;
  const std::optional<int64_t> seconds = TakeMinutes(text, ':');
  if (!seconds || !text.empty()) return std::nullopt;
  // Python counts the time of "-1 day, 23:00:00" forward.
  const int64_t time = int64_t{3600} * Digits(hours).value + *seconds;
  return days ? sign * *days * kSecondsInDay + time : sign * time;
}

}  // namespace twofold
