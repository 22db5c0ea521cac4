#include "input/typed/typed_file.h"

#include <array>
#include <string>
#include <utility>

#include "base/fail.h"
#include "formats/byte_source.h"
#include "formats/typed/spelling.h"
#include "input/typed/parquet.h"
#include "input/typed/sqlite.h"
#include "input/typed/stat_file.h"
#include "input/typed/xlsx.h"

namespace twofold {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

enum class Format { kParquet, kStata, kSpss, kSqlite, kXlsx };
using Sign = std::pair<std::string_view, Format>;

constexpr auto kExtensions = std::to_array<Sign>({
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

// Stata before version 13 has no signature. Parquet's is followed by the start of a page header.
constexpr auto kSignatures = std::to_array<Sign>({
    {"PAR1\x15", Format::kParquet},
    {"<stata_dta>", Format::kStata},
    {"$FL2@(#)", Format::kSpss},
    {"$FL3@(#)", Format::kSpss},
    {"SQLite format 3\0"sv, Format::kSqlite},
    {"PK\3\4", Format::kXlsx},
});

std::optional<Format> ByExtension(const fs::path& path) {
  for (const auto& [extension, format] : kExtensions) {
    if (AsciiLower(path.extension().string()) == extension) return format;
  }
  return std::nullopt;
}

std::optional<Format> ByContents(const fs::path& path) {
  Lookahead bytes(OpenBytes(path));
  const std::string_view start = bytes.Peek(16);
  if (start.starts_with("\xD0\xCF\x11\xE0")) {
    FailInput("{}: this is an old (.xls) or encrypted workbook.\nSave it as plain xlsx or CSV.",
              path.string());
  }
  for (const auto& [signature, format] : kSignatures) {
    if (start.starts_with(signature)) return format;
  }
  return ByExtension(path);
}

void Refuse(bool given, std::string_view option, const fs::path& path) {
  if (given) FailUsage("{} has no effect on the format of {}.", option, path.string());
}

Dialect DialectOf(Format format) {
  return format == Format::kStata ? Dialect::kStata : Dialect::kSpss;
}

}  // namespace

FileOpener TypedOpener(const fs::path& path, const ReadOptions& options,
                       const fs::path& destination) {
  const std::optional<Format> format = ByContents(path);
  if (!format) return nullptr;
  const bool workbook = format == Format::kXlsx;
  const bool package = format == Format::kStata || format == Format::kSpss;
  Refuse(options.delimiter.has_value(), "--delimiter", path);
  Refuse(options.decimal.has_value(), "--decimal", path);
  Refuse(options.encoding && !package, "--encoding", path);
  Refuse(options.header && !workbook, options.header == true ? "--header" : "--no-header", path);
  Refuse(options.skip_rows && !workbook, "--skip-rows", path);
  Refuse(options.date_order && !workbook, "--date-order", path);
  Refuse(options.sheet && !workbook && format != Format::kSqlite, "--sheet", path);

  const bool same_format = ByExtension(destination) == format;
  return [=](const ReadOptions& reading, const Schema* schema, const NoteTaker& note) {
    if (workbook) return OpenWorksheet(path, reading, schema, note);
    if (format == Format::kSqlite) return DatabaseSource(path, reading.sheet).open(schema);
    if (format == Format::kParquet) return ParquetSource(path).open(schema);
    const StatOptions stat{.encoding = reading.encoding, .carry_missing_codes = same_format};
    return StatSource(path, DialectOf(*format), stat).open(schema);
  };
}

std::optional<TableSink> TypedSink(const fs::path& path, const WriteOptions& options,
                                   OutputSet& outputs, Monitor& monitor) {
  const std::optional<Format> format = ByExtension(path);
  if (!format) return std::nullopt;
  Refuse(options.delimiter.has_value(), "--output-delimiter", path);
  Refuse(options.excel, "--excel", path);
  Refuse(options.raw_text, "--raw-text", path);

  StagedFile& file = outputs.Stage(path);
  if (format == Format::kXlsx) return XlsxSink(file, path.string());
  if (format == Format::kParquet) return ParquetSink(file, path.string());
  if (format != Format::kSqlite) return StatSink(file, path.string(), DialectOf(*format), monitor);
  return [&file, path](const OutputLayout& layout) {
    const std::string stem = path.stem().string();
    // SQLite reserves such names.
    const std::string table = AsciiLower(stem).starts_with("sqlite_") ? "_" + stem : stem;
    return DatabaseWriter(file, path.string()).Sink({.name = table})(layout);
  };
}

bool NamesDatabase(const fs::path& path) { return ByExtension(path) == Format::kSqlite; }

}  // namespace twofold
