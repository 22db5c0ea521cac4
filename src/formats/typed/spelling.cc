#include "formats/typed/spelling.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cmath>
#include <iterator>
#include <limits>

namespace twofold {
namespace {

// About 27,000 years: std::chrono's calendar ends soon after.
constexpr int64_t kMaxDays = 10'000'000;

int64_t FloorDivide(int64_t a, int64_t b) { return a / b - (a % b < 0 ? 1 : 0); }

template <typename Real>
void SpellShortest(Real value, std::string& out) {
  if (std::isnan(value)) return;
  if (value == 0) value = 0;  // No "-0".
  const Real size = std::abs(value);
  const bool fixed = size == 0 || (size >= Real{1e-9} && size < Real{1e18});
  std::array<char, 48> text{};
  out.append(text.data(),
             std::to_chars(text.data(), text.data() + text.size(), value,
                           fixed ? std::chars_format::fixed : std::chars_format::scientific)
                 .ptr);
}

template <typename Number, typename... Base>
std::optional<Number> ReadWhole(std::string_view text, Base... base) {
  Number value{};
  const char* end = text.data() + text.size();
  const auto [stop, error] =
      std::from_chars(text.data(), text.data() + text.size(), value, base...);
  if (error != std::errc() || stop != end) return std::nullopt;
  return value;
}

/// Takes `separator` and two digits off the front of `text`.
std::optional<unsigned> TakeField(std::string_view& text, char separator) {
  if (text.size() < 3 || text[0] != separator) return std::nullopt;
  const auto field = ReadWhole<unsigned>(text.substr(1, 2));
  text.remove_prefix(3);
  return field;
}

/// Of a number, without the zeros at either end.
std::string SignificantDigits(std::string_view number) {
  std::string digits;
  for (const char c : number.substr(0, number.find_first_of("eE"))) {
    if (c >= (digits.empty() ? '1' : '0') && c <= '9') digits += c;
  }
  return digits.erase(digits.find_last_not_of('0') + 1);
}

}  // namespace

Instant Instant::FromTicks(int64_t ticks, int64_t per_second) {
  const int64_t rest = (ticks % per_second + per_second) % per_second;
  return {FloorDivide(ticks, per_second), rest * (kNanosPerSecond / per_second)};
}

Instant Instant::FromSeconds(double seconds) {
  constexpr double kLimit = kMaxDays * kSecondsPerDay;
  return FromTicks(std::llround(std::clamp(seconds, -kLimit, kLimit) * 1000), 1000);
}

int64_t Instant::days() const { return FloorDivide(seconds, kSecondsPerDay); }

void SpellInteger(int64_t value, std::string& out) {
  const fmt::format_int text(value);
  out.append(text.data(), text.size());
}

void SpellReal(double value, std::string& out) { SpellShortest(value, out); }
void SpellReal(float value, std::string& out) { SpellShortest(value, out); }

void SpellInstant(Instant instant, std::string& out) {
  instant.seconds =
      std::clamp(instant.seconds, -kMaxDays * kSecondsPerDay, kMaxDays * kSecondsPerDay);
  const int64_t days = instant.days();
  const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(days))};
  fmt::format_to(std::back_inserter(out), "{:04}-{:02}-{:02}", static_cast<int>(date.year()),
                 static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
  instant.seconds -= days * kSecondsPerDay;
  if (instant.seconds == 0 && instant.nanos == 0) return;
  out += ' ';
  SpellTime(instant, out);
}

void SpellTime(Instant since_midnight, std::string& out) {
  const auto [seconds, nanos] = since_midnight;
  fmt::format_to(std::back_inserter(out), "{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60,
                 seconds % 60);
  if (nanos == 0) return;
  fmt::format_to(std::back_inserter(out), ".{:09}", nanos);
  out.resize(out.find_last_not_of('0') + 1);
}

void SpellBytes(std::string_view bytes, std::string& out) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  out += "x'";
  for (const unsigned char byte : bytes) {
    out += kDigits[byte / 16];
    out += kDigits[byte % 16];
  }
  out += '\'';
}

std::optional<int64_t> ReadInteger(std::string_view text) { return ReadWhole<int64_t>(text); }
std::optional<double> ReadReal(std::string_view text) { return ReadWhole<double>(text); }

std::optional<bool> ReadBoolean(std::string_view text) {
  if (text == "true" || text == "True" || text == "TRUE") return true;
  if (text == "false" || text == "False" || text == "FALSE") return false;
  return std::nullopt;
}

std::optional<Instant> ReadInstant(std::string_view text) {
  const size_t dash = text.find('-', 1);
  if (dash == std::string_view::npos) return std::nullopt;
  const auto year = ReadWhole<int16_t>(text.substr(0, dash));
  text.remove_prefix(dash);
  const auto month = TakeField(text, '-');
  const auto day = TakeField(text, '-');
  if (!year || !month || !day) return std::nullopt;
  const std::chrono::year_month_day date{std::chrono::year(*year), std::chrono::month(*month),
                                         std::chrono::day(*day)};
  if (!date.ok()) return std::nullopt;
  Instant instant{std::chrono::sys_days(date).time_since_epoch().count() * kSecondsPerDay};
  if (text.empty()) return instant;

  const auto hour = TakeField(text, text[0] == 'T' ? 'T' : ' ');
  const auto minute = TakeField(text, ':');
  const auto second = TakeField(text, ':');
  if (!hour || !minute || !second) return std::nullopt;
  instant.seconds += *hour * 3600 + *minute * 60 + *second;
  if (text.ends_with('Z')) text.remove_suffix(1);
  if (const size_t sign = text.find_first_of("+-"); sign != std::string_view::npos) {
    if (text.find_first_not_of("0123456789:", sign + 1) != std::string_view::npos) return {};
    text = text.substr(0, sign);
  }
  if (text.empty()) return instant;

  const auto fraction = ReadWhole<uint32_t>(text.substr(1));
  if (text[0] != '.' || text.size() > 10 || !fraction) return std::nullopt;
  instant.nanos = *fraction;
  for (size_t digits = text.size() - 1; digits < 9; ++digits) instant.nanos *= 10;
  return instant;
}

std::optional<Instant> ReadTime(std::string_view text) {
  const size_t colon = text.find(':');
  if (colon == std::string_view::npos || text.find_first_of("+-") != std::string_view::npos)
    return std::nullopt;
  const auto hours = ReadWhole<uint64_t>(text.substr(0, colon));
  std::optional<Instant> time = ReadInstant("1970-01-01 00" + std::string(text.substr(colon)));
  if (!hours || !time || *hours > static_cast<uint64_t>(INT64_MAX - time->seconds) / 3600) {
    return std::nullopt;
  }
  time->seconds += static_cast<int64_t>(*hours) * 3600;
  return time;
}

std::optional<std::string> ReadBytes(std::string_view text) {
  if (text.size() < 3 || text.size() % 2 == 0 || !text.starts_with("x'") || !text.ends_with('\'')) {
    return std::nullopt;
  }
  std::string bytes;
  for (size_t i = 2; i + 1 < text.size(); i += 2) {
    const auto byte = ReadWhole<uint8_t>(text.substr(i, 2), 16);
    if (!byte) return std::nullopt;
    bytes += static_cast<char>(*byte);
  }
  return bytes;
}

std::optional<int64_t> ReadPlainInteger(std::string_view text) {
  const auto value = ReadInteger(text);
  return value && fmt::format_int(*value).size() == text.size() ? value : std::nullopt;
}

std::optional<double> ReadPlainReal(std::string_view text) {
  const auto value = ReadReal(text);
  if (!value || !std::isfinite(*value)) return std::nullopt;
  std::string again;
  SpellReal(*value, again);
  return again == text ? value : std::nullopt;
}

std::optional<double> ReadExactReal(std::string_view text) {
  const auto value = ReadReal(text);
  if (!value || !std::isfinite(*value)) return std::nullopt;
  if (text.size() <= std::numeric_limits<double>::digits10) return value;
  std::string again;
  SpellReal(*value, again);
  return again == text || SignificantDigits(again) == SignificantDigits(text) ? value
                                                                              : std::nullopt;
}

bool IsUtf8(std::string_view text) {
  const auto* next = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
  for (const auto* end = next + text.size(); next < end;) {
    utf8proc_int32_t point = 0;
    const utf8proc_ssize_t size = *next < 0x80 ? 1 : utf8proc_iterate(next, end - next, &point);
    if (size <= 0) return false;
    next += size;
  }
  return true;
}

std::string AsciiLower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
  }
  return lower;
}

std::string_view Utf8Prefix(std::string_view text, size_t bytes) {
  if (text.size() <= bytes) return text;
  while (bytes > 0 && (text[bytes] & 0xC0) == 0x80) --bytes;
  return text.substr(0, bytes);
}

}  // namespace twofold
