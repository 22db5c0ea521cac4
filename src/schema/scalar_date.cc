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
  const std::string folded = Folded(word);
  for (size_t i = 0; word.size() >= 3 && i < names.size(); ++i) {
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

/// Whether what follows a date is nothing, or a time of day.
bool IsTimeOrNothing(std::string_view text) {
  if (text.starts_with("日")) text.remove_prefix(std::string_view("日").size());
  if (text.empty()) return true;
  if (TakeWhile(text, [](char c) { return c == 'T' || c == ' ' || c == ','; }).empty())
    return false;
  const size_t hour = TakeWhile(text, IsDigit).size();
  return (hour == 1 || hour == 2) && text.size() >= 3 && text[0] == ':' && IsDigit(text[1]);
}

std::optional<Fields> SplitFields(std::string_view text) {
  Fields fields;
  for (size_t count = 0; count < fields.size();) {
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
    if (count < fields.size()) SkipSeparators(text);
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

}  // namespace twofold
