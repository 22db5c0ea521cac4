#include "formats/typed/arrow_format.h"

#include <array>
#include <utility>

#include "formats/typed/spelling.h"

namespace twofold {
namespace {

using Kind = ArrowFormat::Kind;
using Layout = ArrowFormat::Layout;

constexpr auto kSimpleFormats = std::to_array<std::pair<std::string_view, ArrowFormat>>({
    {"n", {Kind::kNull}},
    {"b", {Kind::kBoolean}},
    {"c", {Kind::kSigned, 1}},
    {"s", {Kind::kSigned, 2}},
    {"i", {Kind::kSigned, 4}},
    {"l", {Kind::kSigned, 8}},
    {"C", {Kind::kUnsigned, 1}},
    {"S", {Kind::kUnsigned, 2}},
    {"I", {Kind::kUnsigned, 4}},
    {"L", {Kind::kUnsigned, 8}},
    {"e", {Kind::kFloat, 2}},
    {"f", {Kind::kFloat, 4}},
    {"g", {Kind::kFloat, 8}},
    {"u", {Kind::kText, 4, Layout::kOffsets}},
    {"U", {Kind::kText, 8, Layout::kOffsets}},
    {"vu", {Kind::kText, 16, Layout::kView}},
    {"z", {Kind::kBinary, 4, Layout::kOffsets}},
    {"Z", {Kind::kBinary, 8, Layout::kOffsets}},
    {"vz", {Kind::kBinary, 16, Layout::kView}},
    {"tdD", {Kind::kDate, 4}},
    {"tdm", {Kind::kDate, 8, Layout::kFixed, 1000}},
    {"+l", {Kind::kList, 4, Layout::kOffsets}},
    {"+L", {Kind::kList, 8, Layout::kOffsets}},
    {"+m", {Kind::kList, 4, Layout::kOffsets}},
    {"+s", {Kind::kStruct}},
});

/// "d:precision,scale" and optionally ",bits".
std::optional<ArrowFormat> ParseDecimal(std::string_view format) {
  format.remove_prefix(format.find(',') + 1);
  const size_t comma = format.find(',');
  const auto scale = ReadInteger(format.substr(0, comma));
  const auto bits = comma == std::string_view::npos ? 128 : ReadInteger(format.substr(comma + 1));
  if (!scale || !bits || *scale < -100 || *scale > 100) return std::nullopt;
  return ArrowFormat{Kind::kDecimal, *bits / 8, Layout::kFixed, *scale};
}

std::optional<ArrowFormat> ParseTemporal(std::string_view format) {
  constexpr std::array<int64_t, 4> kTicks = {1, 1000, 1'000'000, kNanosPerSecond};
  const size_t unit = std::string_view("smun").find(format[2]);
  if (unit == std::string_view::npos) return std::nullopt;
  const int64_t ticks = kTicks[unit];
  if (format[1] == 's') {
    ArrowFormat timestamp{Kind::kTimestamp, 8, Layout::kFixed, ticks};
    const std::string_view zone = ArrowFormat::ZoneName(format);
    if (zone.empty() || IsUtc(zone)) return timestamp;
    timestamp.zone = FindTimeZone(zone);
    return timestamp.zone != nullptr ? std::optional(timestamp) : std::nullopt;
  }
  if (format[1] == 'D') return ArrowFormat{Kind::kDuration, 8, Layout::kFixed, ticks};
  if (format[1] == 't') return ArrowFormat{Kind::kTime, unit < 2 ? 4 : 8, Layout::kFixed, ticks};
  return std::nullopt;
}

}  // namespace

std::optional<ArrowFormat> ArrowFormat::Parse(std::string_view format) {
  for (const auto& [name, simple] : kSimpleFormats) {
    if (format == name) return simple;
  }
  if (format.starts_with("d:")) return ParseDecimal(format);
  if (format.starts_with('t') && format.size() >= 3) return ParseTemporal(format);
  const auto size = ReadInteger(format.substr(format.find(':') + 1));
  if (size && format.starts_with("w:")) return ArrowFormat{Kind::kBinary, *size};
  if (size && format.starts_with("+w:")) return ArrowFormat{Kind::kList, *size};
  return std::nullopt;
}

std::string_view ArrowFormat::ZoneName(std::string_view format) {
  constexpr size_t kStart = std::string_view("tsu:").size();
  return format.starts_with("ts") && format.size() > kStart ? format.substr(kStart) : "";
}

Storage ArrowFormat::storage() const {
  switch (kind) {
    case Kind::kBoolean:
      return Storage::kBoolean;
    case Kind::kSigned:
    case Kind::kUnsigned:
      return Storage::kInteger;
    case Kind::kFloat:
    case Kind::kDecimal:
      return Storage::kReal;
    case Kind::kDate:
      return Storage::kDate;
    case Kind::kTimestamp:
      return Storage::kTimestamp;
    default:
      return Storage::kText;
  }
}

}  // namespace twofold
