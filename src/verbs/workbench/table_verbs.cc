// What a file is, how it is read, and what it holds.

#include <algorithm>
#include <array>

#include "base/names.h"
#include "files/byte_source.h"
#include "input/column_match.h"
#include "input/signatures.h"
#include "input/table_file.h"
#include "input/typed/sqlite.h"
#include "input/typed/xlsx_workbook.h"
#include "inspect/draft/row_bound.h"
#include "inspect/review/cell_counts.h"
#include "schema/schema_reader.h"
#include "verbs/delivery.h"
#include "verbs/linked_files.h"
#include "verbs/workbench/given.h"

namespace twofold {
namespace {

struct FormatName {
  std::optional<Format> format;
  std::string_view words;
  /// Empty for a format that is only read.
  std::string_view extension;
};

constexpr auto kFormatNames =
    std::to_array<FormatName>({{std::nullopt, "CSV text", ".csv"},
                               {Format::kXlsx, "Excel", ".xlsx"},
                               {Format::kSpss, "SPSS", ".sav"},
                               {Format::kStata, "Stata", ".dta"},
                               {Format::kParquet, "Parquet", ".parquet"},
                               {Format::kSqlite, "SQLite", ".sqlite"},
                               {Format::kSas, "SAS", ""},
                               {Format::kSasTransport, "SAS transport", ""}});

/// The keywords of the reading options that take effect on an input. Opening it refuses the others.
Json ReadingOptionsOf(const std::filesystem::path& path, bool is_folder) {
  const std::array<std::pair<const char*, ReadOptions>, 7> trials = {
      {{"sheet", {.sheet = ""}},
       {"encoding", {.encoding = "utf-8"}},
       {"delimiter", {.delimiter = ','}},
       {"header", {.header = false}},
       {"skip_rows", {.skip_rows = 0}},
       {"decimal", {.decimal = '.'}},
       {"date_order", {.date_order = DateOrder::kYearMonthDay}}}};
  Monitor silent;
  Json options = Json::array();
  for (const auto& [keyword, reading] : trials) {
    try {
      if (is_folder) std::ignore = OpenLinked(path, reading, silent);
      if (!is_folder) std::ignore = FileSource(path, reading, silent);
      options.push_back(keyword);
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::kUsage) throw;
    }
  }
  return options;
}

Json DetectedReading(const ReadOptions& reading) {
  Json json = Json::object();
  if (reading.encoding) json["encoding"] = *reading.encoding;
  if (reading.delimiter) json["delimiter"] = std::string(1, *reading.delimiter);
  if (reading.decimal) json["decimal"] = std::string(1, *reading.decimal);
  if (reading.date_order) json["date_order"] = Name(*reading.date_order);
  if (reading.sheet) json["sheet"] = *reading.sheet;
  return json;
}

Json FirstRows(const TableSource& source, const Schema* settings) {
  constexpr size_t kRows = 8;
  constexpr size_t kColumns = 100;
  constexpr size_t kCellBytes = 200;
  const std::unique_ptr<TableReader> reader = source.open(settings);
  const std::vector<std::string> names = DistinctNames(reader->info());
  const size_t shown = std::min(names.size(), kColumns);
  Json columns = Json::array();
  for (size_t c = 0; c < shown; ++c)
    columns.push_back({{"name", names[c]}, {"label", reader->info().columns[c].label}});
  Json rows = Json::array();
  for (CellBlock block; rows.size() < kRows && reader->Next(block);) {
    for (size_t row = 0; row < block.rows && rows.size() < kRows; ++row) {
      Json& cells = rows.emplace_back(Json::array());
      for (size_t c = 0; c < shown; ++c) cells.push_back(block.at(row, c).substr(0, kCellBytes));
    }
  }
  const ReadOptions declared = settings != nullptr ? settings->reading : ReadOptions();
  return {{"width", names.size()},
          {"columns", std::move(columns)},
          {"rows", std::move(rows)},
          {"detected", DetectedReading(Completed(declared, reader->info().detected))}};
}

bool HasLinkedSchema(const Job& job) { return GivenSchema(job).document().contains("tables"); }

uint64_t CountRows(const TableSource& source, const Schema& schema, Monitor& monitor) {
  constexpr uint64_t kWhole = 1000;
  const std::unique_ptr<TableReader> reader = source.open(&schema);
  uint64_t rows = 0;
  for (CellBlock block; reader->Next(block); rows += block.rows)
    monitor.Progress("Counting", static_cast<uint64_t>(kWhole * reader->progress()), kWhole);
  return rows;
}

}  // namespace

/// The `format` in words, the `options` that it takes, the names of its sheets or `tables`, and the
/// `outputs` and `linked_outputs` that suit it, with the best first.
void FormatVerb(const Job& job, Delivery& result) {
  const std::filesystem::path path = job.Path("data").value_or("");
  std::error_code ignored;
  const bool is_folder = std::filesystem::is_directory(path, ignored);
  const std::optional<Format> format =
      is_folder ? std::nullopt
                : FormatByContents(Lookahead(OpenBytes(path)).Peek(kSignatureBytes), path);
  Json json = {
      {"format", is_folder ? "Linked tables"
                           : std::ranges::find(kFormatNames, format, &FormatName::format)->words},
      {"options", ReadingOptionsOf(path, is_folder)},
      {"tables", Json::array()}};
  if (format == Format::kXlsx) {
    for (const Workbook::Sheet& sheet : Workbook::Load(path).sheets)
      json["tables"].push_back(sheet.name);
  } else if (is_folder || format == Format::kSqlite) {
    json["tables"] = OpenLinked(path, {}, job.monitor()).names();
    json["options"].insert(json["options"].begin(), "unit");
  }
  const auto offer = [&](const char* key, const FormatName& name) {
    Json& list = json[key] = json.value(key, Json::array());
    list.insert(name.format == format ? list.begin() : list.end(),
                Json{{"extension", name.extension}, {"words", name.words}});
  };
  offer("linked_outputs", {std::nullopt, "A file for each table", ""});
  for (const FormatName& name : kFormatNames) {
    if (!name.extension.empty()) offer("outputs", name);
    if (name.format == Format::kSqlite) offer("linked_outputs", name);
  }
  result.figures = {json, ""};
}

/// The `tables`, each with its `columns`, its first `rows`, and what was `detected` of it.
void PreviewVerb(const Job& job, Delivery& result) {
  Schema settings;
  if (job.Has("schema")) {
    const SchemaDocument document{settings.source, GivenSchema(job).document(), {}};
    ReadSettings(SchemaNode(document), settings);
    // Without its columns, a schema leaves the guessing to the reader, as a draft does.
    settings.read_from_data = true;
  }
  const Schema* given = job.Has("schema") ? &settings : nullptr;
  Json tables = Json::array();
  if (job.IsLinked("data")) {
    const LinkedInput input = job.LinkedTables("data", "the frames", job.reading());
    for (const auto& [name, source] : input.tables)
      tables.emplace_back(FirstRows(source, given))["name"] = name;
  } else {
    tables.push_back(FirstRows(job.Table("data", "the frame", job.reading()), given));
  }
  result.figures = {{{"tables", std::move(tables)}}, ""};
}

/// The `columns` of CountCells, each with the name of its `table`, which is empty for a lone one.
void CellsVerb(const Job& job, Delivery& result) {
  Json columns = Json::array();
  const auto count = [&](const std::string& table, const TableSource& source,
                         const Schema& schema) {
    for (Json& column : CountCells(source, schema, job.threads(), job.monitor())) {
      column["table"] = table;
      columns.push_back(std::move(column));
    }
  };
  if (HasLinkedSchema(job)) {
    const LinkedSchema schema = job.linked_schema().value();
    const LinkedInput input = job.LinkedTables("data", "the frames", job.reading());
    for (const PrivateTable& table : schema.tables)
      count(table.name, input.at(table.name), table.schema);
  } else {
    count("", job.Table("data", "the frame", job.reading()), job.schema().value());
  }
  result.figures = {{{"columns", std::move(columns)}}, ""};
}

/// The number of `people`, and what the schema calls such a `unit`.
void HeadcountVerb(const Job& job, Delivery& result) {
  if (HasLinkedSchema(job)) {
    const PrivateTable unit = job.linked_schema().value().tables.at(0);
    const LinkedInput input = job.LinkedTables("data", "the frames", job.reading());
    result.figures = {{{"people", CountRows(input.at(unit.name), unit.schema, job.monitor())},
                       {"unit", unit.name}},
                      ""};
    return;
  }
  const Schema schema = job.schema().value();
  const TableSource source = job.Table("data", "the frame", job.reading());
  const TableSource as_described{[&](const Schema*) { return source.open(&schema); }};
  const uint64_t people =
      schema.unit
          ? RowsOfEachKey(as_described, schema.unit->id, schema.missing, job.monitor()).size()
          : CountRows(source, schema, job.monitor());
  result.figures = {{{"people", people}, {"unit", schema.unit.value_or(Unit()).name}}, ""};
}

}  // namespace twofold
