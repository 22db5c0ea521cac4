#include "output/tables/table_file.h"

#include <algorithm>
#include <array>

#include "base/fail.h"
#include "base/text.h"
#include "formats/file_format.h"
#include "formats/typed/spelling.h"
#include "output/tables/csv_writer.h"
#include "output/tables/typed_writers.h"

namespace twofold {
namespace {

namespace fs = std::filesystem;

/// Names that promise something other than delimited text.
constexpr std::array<std::string_view, 25> kOtherExtensions = {
    ".7z",    ".arrow", ".avro", ".bz2",     ".db",  ".dta",      ".feather", ".html",   ".json",
    ".jsonl", ".ods",   ".orc",  ".parquet", ".rds", ".sas7bdat", ".sav",     ".sqlite", ".toml",
    ".xls",   ".xlsx",  ".xml",  ".xpt",     ".xz",  ".zip",      ".zsav"};

TableSink TextSink(const fs::path& path, const WriteOptions& options, OutputSet& outputs,
                   Monitor& monitor) {
  CheckDelimiter(options.delimiter, Option("output-delimiter"));
  CsvStyle style{.excel = options.excel, .escape_formulas = !options.raw_text};
  style.compression = CompressionOf(path);
  const std::string extension = Folded(WithoutCompression(path).extension().string());
  if (std::ranges::find(kOtherExtensions, extension) != kOtherExtensions.end()) {
    FailUsage(In(path.string()),
              "a table cannot be written in this format.\nName the output .csv, for example.");
  }
  style.delimiter =
      options.delimiter.value_or(extension == ".tsv" || extension == ".tab" ? '\t' : ',');
  StagedFile& file = outputs.Stage(path);
  return [style, &file, &monitor](const OutputLayout& layout) {
    return CsvWriter(layout, style, file, monitor);
  };
}

std::optional<TableSink> TypedSink(const fs::path& path, const WriteOptions& options,
                                   OutputSet& outputs, Monitor& monitor) {
  const std::optional<Format> format = FormatByExtension(path);
  if (!format) return std::nullopt;
  RefuseIdleOption(options.delimiter.has_value(), Option("output-delimiter"), path);
  RefuseIdleOption(options.excel, Option("excel"), path);
  RefuseIdleOption(options.raw_text, Option("raw-text"), path);

  StagedFile& file = outputs.Stage(path);
  if (format == Format::kXlsx) return XlsxSink(file, path.string());
  if (format == Format::kParquet) return ParquetSink(file, path.string());
  if (format != Format::kSqlite) return StatSink(file, path.string(), DialectOf(format), monitor);
  return [&file, path](const OutputLayout& layout) {
    const std::string stem = path.stem().string();
    // SQLite reserves such names.
    const std::string table = AsciiLower(stem).starts_with("sqlite_") ? "_" + stem : stem;
    return DatabaseWriter(file, path.string()).Sink({.name = table})(layout);
  };
}

}  // namespace

TableSink FileSink(const fs::path& path, const WriteOptions& options, OutputSet& outputs,
                   Monitor& monitor) {
  if (auto typed = TypedSink(path, options, outputs, monitor)) return std::move(*typed);
  return TextSink(path, options, outputs, monitor);
}

fs::path ReceiptBeside(const fs::path& output) {
  if (IsStream(output)) {
    FailUsage("a table on {} needs {} FILE: it is published with its receipt.",
              output == "-" ? "standard output" : output.string(), Option("receipt"));
  }
  return (output.has_filename() ? output : output.parent_path()).string() + ".receipt.json";
}

}  // namespace twofold
