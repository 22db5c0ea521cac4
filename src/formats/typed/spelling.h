#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// How typed values are spelled as cells, and read back. Every typed format uses these spellings, so
// that a table is the same whichever of them it is stored in.

namespace twofold {

inline constexpr int64_t kSecondsPerDay = 86'400;
inline constexpr int64_t kNanosPerSecond = 1'000'000'000;

/// Seconds since 1970-01-01, and a fraction that is never negative.
struct Instant {
  int64_t seconds = 0;
  int64_t nanos = 0;

  /// `ticks` of which `per_second`, a power of ten, make a second.
  [[nodiscard]] static Instant FromTicks(int64_t ticks, int64_t per_second);
  /// To the nearest millisecond, which is as fine as a double holds dates.
  [[nodiscard]] static Instant FromSeconds(double seconds);
  [[nodiscard]] int64_t days() const;
};

// Each of these appends to `out`.

void SpellInteger(int64_t value, std::string& out);
/// The shortest spelling that reads back as `value`: "3", "0.1", "1e+30". NaN is missing: nothing.
void SpellReal(double value, std::string& out);
void SpellReal(float value, std::string& out);
/// "2024-02-29" at midnight, and "2024-02-29 13:05:00.25" at other times.
void SpellInstant(Instant instant, std::string& out);
/// "13:05:00.25". The hours may exceed 23.
void SpellTime(Instant since_midnight, std::string& out);
/// "x'00ff'", as in SQL.
void SpellBytes(std::string_view bytes, std::string& out);

// The inverses. Each gives nothing unless the whole text is such a value.

[[nodiscard]] std::optional<int64_t> ReadInteger(std::string_view text);
[[nodiscard]] std::optional<double> ReadReal(std::string_view text);
[[nodiscard]] std::optional<bool> ReadBoolean(std::string_view text);
/// The time as it is written: an offset after it is left aside.
[[nodiscard]] std::optional<Instant> ReadInstant(std::string_view text);
[[nodiscard]] std::optional<Instant> ReadTime(std::string_view text);
[[nodiscard]] std::optional<std::string> ReadBytes(std::string_view text);

/// The number, if storing it as one loses nothing of the text: "7" and "0.5", but not "007",
/// "0.50" or twenty digits.
[[nodiscard]] std::optional<int64_t> ReadPlainInteger(std::string_view text);
[[nodiscard]] std::optional<double> ReadPlainReal(std::string_view text);
/// The number, if a double holds its value to the last digit: "0.50", but not twenty digits.
[[nodiscard]] std::optional<double> ReadExactReal(std::string_view text);

[[nodiscard]] bool IsUtf8(std::string_view text);
[[nodiscard]] std::string AsciiLower(std::string_view text);
/// The longest start of `text` that has at most `bytes` bytes and splits no character.
[[nodiscard]] std::string_view Utf8Prefix(std::string_view text, size_t bytes);

}  // namespace twofold
