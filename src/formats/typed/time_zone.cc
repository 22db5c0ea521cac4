#include "formats/typed/time_zone.h"

#include <absl/time/time.h>
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "base/text.h"

namespace twofold {

class TimeZone {
 public:
  absl::TimeZone rules;
};

namespace {

constexpr absl::CivilSecond kCivilEpoch(1970, 1, 1);
/// Beyond any year that can be spelled, and far from an overflow.
constexpr int64_t kFarthestSecond = int64_t{1} << 50;

/// The seconds of "+01:00", "-0330" or "+00:53:28".
std::optional<int> ReadOffset(std::string_view text) {
  if (!text.starts_with('+') && !text.starts_with('-')) return std::nullopt;
  std::string digits(text.substr(1));
  std::erase(digits, ':');
  if (digits.empty() || digits.size() > 6 || digits.size() % 2 != 0 ||
      !std::ranges::all_of(digits, IsDigit) || digits.substr(0, 2) > "23") {
    return std::nullopt;
  }
  digits.resize(6, '0');
  int seconds = 0;
  for (size_t i = 0; i < digits.size(); i += 2)
    seconds = seconds * 60 + (digits[i] - '0') * 10 + (digits[i + 1] - '0');
  return text[0] == '-' ? -seconds : seconds;
}

std::optional<absl::TimeZone> LoadZone(std::string_view name) {
  if (IsUtc(name)) return absl::UTCTimeZone();
  if (const std::optional<int> offset = ReadOffset(name)) return absl::FixedTimeZone(*offset);
  // The name comes from a file, and Abseil would open any path.
  const auto plain = [](char c) {
    return IsDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') ||
           std::string_view("/_+-").find(c) != std::string_view::npos;
  };
  if (name.starts_with('/') || !std::ranges::all_of(name, plain)) return std::nullopt;
  absl::TimeZone zone;
  if (absl::LoadTimeZone(std::string(name), &zone)) return zone;
  // A conda environment has its own zones, and may run on a system that has none.
  if (absl::LoadTimeZone(fmt::format("{}/{}", TWOFOLD_ZONE_FOLDER, name), &zone)) return zone;
  return std::nullopt;
}

}  // namespace

bool IsUtc(std::string_view name) {
  return name == "UTC" || name == "utc" || name == "Etc/UTC" || name == "GMT" || name == "Z" ||
         ReadOffset(name) == 0;
}

const TimeZone* FindTimeZone(std::string_view name) {
  static std::mutex mutex;
  static std::map<std::string, TimeZone, std::less<>> known;
  const std::scoped_lock lock(mutex);
  if (const auto found = known.find(name); found != known.end()) return &found->second;
  const std::optional<absl::TimeZone> rules = LoadZone(name);
  return rules ? &known.emplace(name, TimeZone{*rules}).first->second : nullptr;
}

void SpellInZone(Instant instant, const TimeZone& zone, std::string& out) {
  instant.seconds = std::clamp(instant.seconds, -kFarthestSecond, kFarthestSecond);
  const absl::Time time = absl::FromUnixSeconds(instant.seconds);
  const absl::TimeZone::CivilInfo local = zone.rules.At(time);
  instant.seconds += local.offset;
  SpellInstant(instant, out);
  if (zone.rules.At(local.cs).pre == time) return;
  if (instant.seconds % kSecondsPerDay == 0 && instant.nanos == 0) out += " 00:00:00";
  out += local.offset < 0 ? '-' : '+';
  SpellTime({std::abs(local.offset)}, out);
  if (local.offset % 60 == 0) out.resize(out.size() - std::string_view(":00").size());
}

std::optional<Instant> ReadInZone(std::string_view text, const TimeZone& zone) {
  std::optional<Instant> instant = ReadInstant(text);
  if (!instant) return std::nullopt;
  const size_t sign = text.find_first_of("+-", text.find(':'));
  if (sign == std::string_view::npos) {
    instant->seconds = absl::ToUnixSeconds(zone.rules.At(kCivilEpoch + instant->seconds).pre);
    return instant;
  }
  const std::optional<int> offset = ReadOffset(text.substr(sign));
  if (!offset) return std::nullopt;
  instant->seconds -= *offset;
  return instant;
}

}  // namespace twofold
