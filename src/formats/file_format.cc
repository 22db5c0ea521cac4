#include "formats/file_format.h"

#include <array>
#include <utility>

#include "base/fail.h"
#include "formats/typed/spelling.h"

namespace twofold {

namespace fs = std::filesystem;

std::optional<Format> FormatByExtension(const fs::path& path) {
  static constexpr auto kExtensions = std::to_array<std::pair<std::string_view, Format>>({
      {".parquet", Format::kParquet},
      {".pq", Format::kParquet},
      {".dta", Format::kStata},
      {".sav", Format::kSpss},
      {".zsav", Format::kSpss},
      {".sqlite", Format::kSqlite},
      {".sqlite3", Format::kSqlite},
      {".db", Format::kSqlite},
      {".xlsx", Format::kXlsx},
  });
  for (const auto& [extension, format] : kExtensions) {
    if (AsciiLower(path.extension().string()) == extension) return format;
  }
  return std::nullopt;
}

void RefuseIdleOption(bool given, const Phrase& option, const fs::path& path) {
  if (given) FailUsage("{} has no effect on the format of {}.", option, path.string());
}

Dialect DialectOf(std::optional<Format> format) {
  if (format == Format::kStata) return Dialect::kStata;
  if (format == Format::kSpss) return Dialect::kSpss;
  return format == Format::kSas || format == Format::kSasTransport ? Dialect::kSas : Dialect::kNone;
}

bool IsStream(const fs::path& path) {
  std::error_code ignored;
  return path == "-" || path == "/dev/stdin" || path == "/dev/stdout" ||
         fs::is_other(fs::status(path, ignored));
}

void CheckDelimiter(std::optional<char> delimiter, const Phrase& option) {
  if (!delimiter) return;
  if (static_cast<signed char>(*delimiter) <= 0 ||
      std::string_view("\"\r\n").find(*delimiter) != std::string_view::npos) {
    FailUsage("{} takes one ASCII character other than a quote or a line end.", option);
  }
}

}  // namespace twofold
