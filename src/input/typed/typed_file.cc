#include "input/typed/typed_file.h"

#include <string>
#include <utility>

#include "base/fail.h"
#include "files/byte_source.h"
#include "formats/file_format.h"
#include "formats/typed/parquet_plugin.h"
#include "input/signatures.h"
#include "input/typed/arrow.h"
#include "input/typed/sqlite.h"
#include "input/typed/stat_file.h"
#include "input/typed/xlsx.h"

namespace twofold {
namespace {

namespace fs = std::filesystem;

TableSource ParquetSource(const fs::path& path, size_t threads) {
  return {
      [&library = LoadParquetLibrary(path.string()), name = path.string(), threads](const Schema*) {
        uint64_t rows = 0;
        auto stream = library.Read(name, threads, rows);
        if (!stream) FailInput(In(name), "not a Parquet file, or a damaged or encrypted one.");
        return ReadArrow(std::move(stream), name, rows);
      }};
}

}  // namespace

FileOpener TypedOpener(const fs::path& path, const ReadOptions& options,
                       const fs::path& destination, size_t threads) {
  const std::optional<Format> format =
      FormatByContents(Lookahead(OpenBytes(path)).Peek(kSignatureBytes), path.string());
  if (!format) return nullptr;
  const bool workbook = format == Format::kXlsx;
  const bool package = DialectOf(format) != Dialect::kNone;
  RefuseIdleOption(options.delimiter.has_value(), Option("delimiter"), path);
  RefuseIdleOption(options.decimal && !workbook, Option("decimal"), path);
  RefuseIdleOption(options.encoding && !package, Option("encoding"), path);
  RefuseIdleOption(options.header == false && !workbook, Option("no-header"), path);
  RefuseIdleOption(options.skip_rows && !workbook, Option("skip-rows"), path);
  RefuseIdleOption(options.date_order && !workbook, Option("date-order"), path);
  RefuseIdleOption(options.sheet && !workbook && format != Format::kSqlite, Option("sheet"), path);

  const bool to_package = DialectOf(FormatByExtension(destination)) != Dialect::kNone;
  return [=](const ReadOptions& reading, const Schema* schema, const NoteTaker& note) {
    if (workbook) return OpenWorksheet(path, reading, IfColumns(schema), note);
    if (format == Format::kSqlite) return DatabaseSource(path, reading.sheet).open(schema);
    if (format == Format::kParquet) return ParquetSource(path, threads).open(schema);
    const StatOptions stat{.encoding = reading.encoding, .carry_missing_codes = to_package};
    return OpenStatFile(path, *format, stat, schema, note);
  };
}

}  // namespace twofold
