#include "verbs/linked_files.h"

#include <algorithm>
#include <array>

#include "base/json.h"
#include "base/text.h"
#include "files/small_file.h"
#include "formats/compression.h"
#include "formats/file_format.h"
#include "formats/sha256.h"
#include "input/table_file.h"
#include "input/typed/sqlite.h"
#include "inspect/draft/find_links.h"
#include "output/tables/table_file.h"
#include "output/tables/typed_writers.h"
#include "schema/linked/resolve.h"
#include "schema/schema_node.h"

namespace twofold {
namespace {

namespace fs = std::filesystem;

constexpr auto kTableExtensions = std::to_array<std::string_view>(
    {".asc", ".csv", ".dat", ".data", ".dta", ".parquet", ".pq", ".psv", ".sas7bdat", ".sav",
     ".tab", ".tsv", ".txt", ".xlsx", ".xpt", ".zsav"});

bool IsFolder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

/// The table that a file holds, if its name is that of a table's file.
std::optional<std::string> TableNameOf(fs::path file) {
  const auto extension = [&] { return Folded(file.extension().string()); };
  file = WithoutCompression(file);
  const std::string name = file.stem().string();
  // Editors and archivers leave such files beside the tables.
  const bool aside =
      name.starts_with('.') || name.starts_with("~$") ||
      (extension() == ".txt" && (Folded(name) == "readme" || Folded(name) == "license"));
  if (aside || std::ranges::count(kTableExtensions, extension()) == 0) return std::nullopt;
  return Normalized(name);
}

std::map<std::string, fs::path> TableFiles(const fs::path& folder) {
  std::error_code error;
  std::vector<fs::path> paths(fs::directory_iterator(folder, error), {});
  if (error) FailInput("cannot read {}: {}.", folder.string(), error.message());
  std::ranges::sort(paths);
  std::map<std::string, fs::path> files;
  for (const fs::path& path : paths) {
    const std::optional<std::string> name = TableNameOf(path.filename());
    if (!name || IsFolder(path) || files.emplace(*name, path).second) continue;
    FailInput("{} and {} would both be table {}.\nMove one out of the folder.",
              files.at(*name).string(), path.string(), Quoted(*name));
  }
  return files;
}

/// A table is released in the format that it came in, unless that is only read.
fs::path ReleasedName(const fs::path& input) {
  const std::string extension = Folded(input.extension().string());
  const bool sas = extension == ".sas7bdat" || extension == ".xpt";
  return sas ? input.filename().replace_extension(".csv") : input.filename();
}

std::string FileNameOf(const std::string& table, const std::map<std::string, fs::path>& inputs) {
  if (inputs.contains(table)) return ReleasedName(inputs.at(table));
  for (const auto& [name, path] : inputs) {
    if (Folded(name) == Folded(table)) return ReleasedName(path);
  }
  if (table.find_first_of(std::string_view("/\0", 2)) != std::string::npos ||
      !TableNameOf(table + ".csv")) {
    FailUsage("table {} cannot give its name to a file.\nWrite a .sqlite file instead.",
              Quoted(table));
  }
  return table + ".csv";
}

}  // namespace

bool IsLinkedInput(const fs::path& input, const ReadOptions& reading,
                   const std::optional<fs::path>& schema, const std::optional<std::string>& unit,
                   bool has_person) {
  std::error_code ignored;
  if (unit && input != "-" && !fs::exists(input, ignored))
    FailInput("{} does not exist.", input.string());
  const bool database = fs::is_regular_file(input, ignored) && IsDatabase(input);
  // A schema from a pipe can be read only once, so the database decides then.
  const auto says_linked = [&] {
    if (schema && fs::is_regular_file(*schema, ignored)) {
      return IsLinkedSchema(ReadSmallFile(*schema, kMaxSchemaBytes), schema->string());
    }
    return !reading.sheet && !has_person && DeclaresLinks(ListTables(input));
  };
  const bool linked = IsFolder(input) || (database && (unit || says_linked()));
  if (!linked && unit) {
    FailUsage(
        "{} is for a folder or an SQLite file of linked tables.\nFor one table with several rows "
        "for a person, {} takes {} and {}.",
        Option("unit"), Command("release"), Option("person"), Option("max-rows"));
  }
  return linked;
}

LinkedSchema LoadLinkedSchema(const fs::path& path) {
  return ParseLinkedSchema(ReadSmallFile(path, kMaxSchemaBytes), path.string());
}

LinkedInput OpenLinked(const fs::path& path, const ReadOptions& reading, Monitor& monitor,
                       const fs::path& destination) {
  if (reading.header == false)
    FailUsage("{} is not for linked tables: links go by the names of columns.",
              Option("no-header"));
  LinkedInput input{.source = path.string()};
  std::error_code ignored;
  if (IsFolder(path)) {
    const bool to_folder = !destination.empty() && !FormatByExtension(destination);
    for (const auto& [name, file] : TableFiles(path)) {
      const fs::path released = to_folder ? destination / ReleasedName(file) : fs::path();
      input.tables.emplace(name,
                           FileSource(file, reading, monitor, released, /*may_be_empty=*/true));
    }
  } else if (!fs::exists(path, ignored)) {
    FailInput("{} does not exist.", input.source);
  } else if (!IsDatabase(path)) {
    FailUsage("{} is neither a folder nor an SQLite file, as linked tables are.", input.source);
  } else if (reading.sheet) {
    FailUsage("{} picks one table, and linked tables are read together.", Option("sheet"));
  } else {
    input.declared = ListTables(path);
    ReadOptions one = reading;
    for (const DatabaseTable& table : input.declared) {
      one.sheet = table.name;
      input.tables.emplace(table.name, FileSource(path, one, monitor));
    }
  }
  if (input.tables.empty()) {
    FailInput("{} holds no table.\nA folder needs a file for each, such as patients.csv.",
              input.source);
  }
  return input;
}

bool MatchesChecksum(const fs::path& path, const Json& receipt) {
  if (!receipt.contains("sha256")) return true;
  if (!IsFolder(path)) return receipt["sha256"] == Json(Sha256::OfFile(path));
  std::vector<std::string> published;
  for (const Json& table : receipt.value("tables", Json::array())) {
    if (table.at("role") != "left-out") published.push_back(table.at("name"));
  }
  std::map<std::string, std::string> checksums;
  for (const auto& [name, file] : TableFiles(path)) {
    if (FindName(name, published)) checksums[file.filename()] = Sha256::OfFile(file);
  }
  return receipt["sha256"] == Json(Sha256::OfListing(checksums));
}

LinkedSink LinkedFileSink(const fs::path& path, const fs::path& input, const WriteOptions& writing,
                          OutputSet& outputs, Monitor& monitor) {
  if (FormatByExtension(path) == Format::kSqlite) {
    if (writing.delimiter || writing.excel || writing.raw_text) {
      FailUsage("{}, {} and {} have no effect on the format of {}.", Option("output-delimiter"),
                Option("excel"), Option("raw-text"), path.string());
    }
    return [database = DatabaseWriter(outputs.Stage(path), path.string())](
               const DatabaseTable& table) { return database.Sink(table); };
  }
  if (TableNameOf(path.filename())) {
    FailUsage("{} names one table, and there are several.\nName a folder, or a .sqlite file.",
              path.string());
  }
  outputs.StageFolder(path);
  const auto files = IsFolder(input) ? TableFiles(input) : std::map<std::string, fs::path>();
  return [path, files, writing, &outputs, &monitor](const DatabaseTable& table) {
    return FileSink(path / FileNameOf(table.name, files), writing, outputs, monitor);
  };
}

}  // namespace twofold
