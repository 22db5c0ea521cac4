#include "input/typed/typed_file.h"

#include <array>
#include <string>
#include <utility>

#include "base/fail.h"
#include "formats/byte_source.h"
#include "formats/file_format.h"
#include "formats/typed/parquet_plugin.h"
#include "input/typed/arrow.h"
#include "input/typed/sqlite.h"
#include "input/typed/stat_file.h"
#include "input/typed/xlsx.h"

namespace twofold {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

using Sign = std::pair<std::string_view, Format>;

// Stata before version 13 has no signature. Parquet's is followed by the start of a page header.
constexpr auto kSignatures = std::to_array<Sign>({
    {"PAR1\x15", Format::kParquet},
    {"<stata_dta>", Format::kStata},
    {"$FL2@(#)", Format::kSpss},
    {"$FL3@(#)", Format::kSpss},
    {"SQLite format 3\0"sv, Format::kSqlite},
    {"PK\3\4", Format::kXlsx},
});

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
  return FormatByExtension(path);
}

TableSource ParquetSource(const fs::path& path, size_t threads) {
  return {
      [&library = LoadParquetLibrary(path.string()), name = path.string(), threads](const Schema*) {
        uint64_t rows = 0;
        auto stream = library.Read(name, threads, rows);
        if (!stream) FailInput("{}: not a Parquet file, or a damaged or encrypted one.", name);
        return ReadArrow(std::move(stream), name, rows);
      }};
}

}  // namespace

FileOpener TypedOpener(const fs::path& path, const ReadOptions& options,
                       const fs::path& destination, size_t threads) {
  const std::optional<Format> format = ByContents(path);
  if (!format) return nullptr;
  const bool workbook = format == Format::kXlsx;
  const bool package = format == Format::kStata || format == Format::kSpss;
  RefuseIdleOption(options.delimiter.has_value(), Option("delimiter"), path);
  RefuseIdleOption(options.decimal.has_value(), Option("decimal"), path);
  RefuseIdleOption(options.encoding && !package, Option("encoding"), path);
  RefuseIdleOption(options.header && !workbook,
                   options.header == true ? Option("header") : Option("no-header"), path);
  RefuseIdleOption(options.skip_rows && !workbook, Option("skip-rows"), path);
  RefuseIdleOption(options.date_order && !workbook, Option("date-order"), path);
  RefuseIdleOption(options.sheet && !workbook && format != Format::kSqlite, Option("sheet"), path);

  const bool same_format = FormatByExtension(destination) == format;
  return [=](const ReadOptions& reading, const Schema* schema, const NoteTaker& note) {
    if (workbook) return OpenWorksheet(path, reading, schema, note);
    if (format == Format::kSqlite) return DatabaseSource(path, reading.sheet).open(schema);
    if (format == Format::kParquet) return ParquetSource(path, threads).open(schema);
    const StatOptions stat{.encoding = reading.encoding, .carry_missing_codes = same_format};
    return StatSource(path, DialectOf(*format), stat).open(schema);
  };
}

}  // namespace twofold
