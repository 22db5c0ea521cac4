#include "input/table_file.h"

#include <algorithm>
#include <array>
#include <set>
#include <string>

#include "base/fail.h"
#include "base/text.h"
#include "input/csv/reader.h"
#include "input/typed/typed_file.h"
#include "output/tables/csv_writer.h"

namespace twofold {
namespace {

namespace fs = std::filesystem;

/// Names that promise something other than delimited text.
constexpr std::array<std::string_view, 25> kOtherExtensions = {
    ".7z",    ".arrow", ".avro", ".bz2",     ".db",  ".dta",      ".feather", ".html",   ".json",
    ".jsonl", ".ods",   ".orc",  ".parquet", ".rds", ".sas7bdat", ".sav",     ".sqlite", ".toml",
    ".xls",   ".xlsx",  ".xml",  ".xpt",     ".xz",  ".zip",      ".zsav"};

void CheckDelimiter(std::optional<char> delimiter, std::string_view option) {
  if (!delimiter) return;
  if (static_cast<signed char>(*delimiter) <= 0 ||
      std::string_view("\"\r\n").find(*delimiter) != std::string_view::npos) {
    FailUsage("{} takes one ASCII character other than a quote or a line end.", option);
  }
}

FileOpener TextOpener(const fs::path& path, const ReadOptions& flags, bool may_be_empty) {
  if (flags.sheet) {
    FailUsage("--sheet is for workbooks and databases, and {} is neither.", InputName(path));
  }
  CheckDelimiter(flags.delimiter, "--delimiter");
  return [=](const ReadOptions& options, const Schema* schema, const NoteTaker& note) {
    return CsvReader(OpenBytes(path), InputName(path), options, schema, note, may_be_empty);
  };
}

TableSink TextSink(const fs::path& path, const WriteOptions& options, OutputSet& outputs,
                   Monitor& monitor) {
  CheckDelimiter(options.delimiter, "--output-delimiter");
  CsvStyle style{.excel = options.excel, .escape_formulas = !options.raw_text};
  std::string extension = Folded(path.extension().string());
  if (extension == ".gz" || extension == ".zst") {
    style.compression = extension == ".gz" ? Compression::kGzip : Compression::kZstd;
    extension = Folded(path.stem().extension().string());
  }
  if (std::ranges::find(kOtherExtensions, extension) != kOtherExtensions.end()) {
    FailUsage("{}: a table cannot be written in this format.\nName the output .csv, for example.",
              path.string());
  }
  style.delimiter =
      options.delimiter.value_or(extension == ".tsv" || extension == ".tab" ? '\t' : ',');
  StagedFile& file = outputs.Stage(path);
  return [style, &file, &monitor](const OutputLayout& layout) {
    return CsvWriter(layout, style, file, monitor);
  };
}

bool IsStream(const fs::path& path) {
  std::error_code ignored;
  return path == "-" || path == "/dev/stdin" || path == "/dev/stdout" ||
         fs::is_other(fs::status(path, ignored));
}

}  // namespace

TableSource FileSource(const fs::path& path, const ReadOptions& options, Monitor& monitor,
                       const fs::path& destination, bool may_be_empty) {
  const bool stream = IsStream(path);
  FileOpener opener = stream ? nullptr : TypedOpener(path, options, destination);
  if (!opener) opener = TextOpener(path, options, may_be_empty);
  const NoteTaker note =
      [&monitor, told = std::make_shared<std::set<std::string>>()](const std::string& message) {
        if (told->insert(message).second) monitor.Note(message);
      };
  const auto open = [opener, options, note](const Schema* schema) {
    if (schema == nullptr) return opener(options, nullptr, note);
    return opener(Completed(options, schema->reading), schema->columns.empty() ? nullptr : schema,
                  note);
  };
  return {.open = open, .repeatable = !stream, .flags = options};
}

TableSink FileSink(const fs::path& path, const WriteOptions& options, OutputSet& outputs,
                   Monitor& monitor) {
  if (auto typed = TypedSink(path, options, outputs, monitor)) return std::move(*typed);
  return TextSink(path, options, outputs, monitor);
}

fs::path ReceiptBeside(const fs::path& output) {
  if (IsStream(output)) {
    FailUsage("a table on {} needs --receipt FILE: it is published with its receipt.",
              output == "-" ? "standard output" : output.string());
  }
  return (output.has_filename() ? output : output.parent_path()).string() + ".receipt.json";
}

}  // namespace twofold
