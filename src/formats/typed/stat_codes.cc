#include "formats/typed/stat_codes.h"

#include <algorithm>
#include <array>

namespace twofold {
namespace {

/// Seconds from each package's first day to 1970-01-01.
int64_t Epoch(Dialect dialect) {
  constexpr int64_t kDaysFrom1960 = 3653;
  constexpr int64_t kDaysFromOctober1582 = 141'428;
  return (dialect == Dialect::kStata ? kDaysFrom1960 : kDaysFromOctober1582) * kSecondsPerDay;
}

}  // namespace

std::string_view PackageName(Dialect dialect) {
  return dialect == Dialect::kStata ? "Stata" : "SPSS";
}

bool Covers(const MissingRange& range, std::string_view code) {
  const auto low = ReadReal(range.low);
  const auto high = ReadReal(range.high);
  const auto value = ReadReal(code);
  return low && high && value ? *low <= *value && *value <= *high : code == range.low;
}

std::optional<Storage> TimeStorage(Dialect dialect, std::string_view format) {
  if (dialect == Dialect::kStata) {
    format.remove_prefix(std::min(format.find_first_not_of("%-"), format.size()));
    if (format.starts_with("td") || format.starts_with('d')) return Storage::kDate;
    if (format.starts_with("tc") || format.starts_with("tC")) return Storage::kTimestamp;
    return std::nullopt;
  }
  constexpr std::array<std::string_view, 8> kDates = {"DATE",  "ADATE", "EDATE", "JDATE",
                                                      "SDATE", "MOYR",  "QYR",   "WKYR"};
  const std::string_view word = format.substr(0, format.find_first_of("0123456789"));
  if (std::ranges::find(kDates, word) != kDates.end()) return Storage::kDate;
  if (word == "DATETIME" || word == "YMDHMS") return Storage::kTimestamp;
  return std::nullopt;
}

Instant ToInstant(double stored, Dialect dialect, Storage storage) {
  if (dialect == Dialect::kStata) {
    stored = storage == Storage::kDate ? stored * kSecondsPerDay : stored / 1000;
  }
  return Instant::FromSeconds(stored - static_cast<double>(Epoch(dialect)));
}

double FromInstant(Instant instant, Dialect dialect, Storage storage) {
  const auto seconds = static_cast<double>(instant.seconds + Epoch(dialect));
  const auto nanos = static_cast<double>(instant.nanos);
  if (dialect == Dialect::kSpss) return seconds + nanos / 1e9;
  return storage == Storage::kDate ? seconds / kSecondsPerDay : seconds * 1000 + nanos / 1e6;
}

std::string HideCode(std::string_view code) {
  std::string cell;
  for (const char byte : code) {
    for (int bit = 0; bit < 8; ++bit) cell += (byte >> bit & 1) != 0 ? '\t' : ' ';
  }
  return cell;
}

std::optional<std::string> HiddenCode(std::string_view cell) {
  if (cell.size() % 8 != 0 || cell.find_first_not_of(" \t") != std::string_view::npos ||
      cell.find('\t') == std::string_view::npos) {
    return std::nullopt;
  }
  std::string code(cell.size() / 8, '\0');
  for (size_t i = 0; i < cell.size(); ++i) {
    if (cell[i] == '\t') code[i / 8] = static_cast<char>(code[i / 8] | 1 << (i % 8));
  }
  return code;
}

}  // namespace twofold
