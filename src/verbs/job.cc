#include "verbs/job.h"

#include <algorithm>
#include <iterator>
#include <tuple>
#include <utility>

#include "base/pipeline.h"
#include "files/small_file.h"
#include "formats/file_format.h"
#include "input/file_opener.h"
#include "input/table_file.h"
#include "input/typed/frame_reader.h"
#include "schema/linked/resolve.h"
#include "schema/schema_io.h"
#include "schema/unit.h"
#include "steps/fit/model_io.h"
#include "steps/tally/tally_io.h"
#include "verbs/key_check.h"
#include "verbs/linked_files.h"

namespace twofold {
namespace {

namespace fs = std::filesystem;

std::optional<char> CharacterOf(const std::optional<std::string>& text) {
  return text ? std::optional(text->at(0)) : std::nullopt;
}

template <typename Kind>
std::optional<Kind> SchemaOf(const Request& request, Kind (*load)(const fs::path&),
                             Kind (*parse)(std::string_view, const std::string&),
                             Kind (*from_json)(const Json&, const std::string&)) {
  if (const auto path = request.Path("schema")) return load(*path);
  const std::string source = Schema().source;
  if (const auto toml = request.Text("schema")) return parse(*toml, source);
  if (const auto json = request.Get<Bytes>("schema")) {
    return from_json(ParseJson(json->data, source), source);
  }
  return std::nullopt;
}

std::pair<Json, std::string> StoredAt(const fs::path& path) {
  const std::string text = ReadSmallFile(path == "-" ? "/dev/stdin" : path, kMaxStoredBytes);
  return {ParseJson(text, InputName(path)), InputName(path)};
}

/// The JSON of a plan, tally, model or receipt, and what messages call it.
std::pair<Json, std::string> StoredOf(const Request& request, std::string_view name) {
  if (const auto bytes = request.Get<Bytes>(name)) {
    const std::string source = fmt::format("the {}", name);
    return {ParseJson(bytes->data, source), source};
  }
  return StoredAt(request.Path(name).value());
}

/// The files among the reports. It refuses one that is there twice.
std::vector<fs::path> ReportFilesOf(const Request& request) {
  std::vector<fs::path> paths;
  for (const auto& part : request.Get<ReportParts>("reports").value_or(ReportParts())) {
    if (const auto* path = std::get_if<fs::path>(&part)) paths.push_back(*path);
  }
  return ListReportFiles(paths);
}

}  // namespace

Budget Job::budget() const {
  Budget budget{.epsilon = Number("epsilon"),
                .column_epsilon = Number("column-epsilon"),
                .method = ParseMethod(Text("method").value_or("joint")),
                .split = Number("split"),
                .trust = ParseTrust(Text("trust").value_or("nobody")),
                .delta = Number("delta")};
  if (const auto most = Text("question-columns"))
    budget.question_columns = ParseQuestionColumns(*most);
  return budget;
}

Roles Job::roles() const {
  Roles roles{Names("keep"), Names("drop"), Names("protect")};
  if (const auto rest = Text("rest")) roles.rest = ParseRest(*rest);
  return roles;
}

Unit Job::unit() const {
  return {.id = Names("person"), .max_rows = Count("max-rows"), .shared = Names("per-person")};
}

ReadOptions Job::reading() const {
  ReadOptions options{.delimiter = CharacterOf(Text("delimiter")),
                      .encoding = Text("encoding"),
                      .header = Get<bool>("header"),
                      .skip_rows = Count("skip-rows"),
                      .sheet = Text("sheet"),
                      .decimal = CharacterOf(Text("decimal"))};
  if (const auto order = Text("date-order")) options.date_order = ParseDateOrder(*order);
  return options;
}

WriteOptions Job::writing() const {
  const WriteOptions options{.delimiter = CharacterOf(Text("output-delimiter")),
                             .excel = On("excel"),
                             .raw_text = On("raw-text"),
                             .force = On("force")};
  if (!Has("output") && (options.delimiter || options.excel || options.raw_text)) {
    FailUsage("writing options have no effect without {}.", Option("output"));
  }
  return options;
}

size_t Job::threads() const { return ThreadCount(Count("threads")); }

const StoredKey* Job::key() const {
  // It may come from a pipe, which can be read only once.
  if (!key_ && Has("key")) key_ = LoadKey(*Path("key"));
  return key_ ? &*key_ : nullptr;
}

Keying Job::keying() const {
  Keying keying{.id = Text("id")};
  if (const StoredKey* stored = key()) {
    keying.key = stored->key;
    keying.age = stored->age;
  }
  if (keying.id && !keying.key) FailUsage("{} needs {}.", Option("id"), Option("key"));
  return keying;
}

std::optional<Schema> Job::schema() const {
  std::optional<Schema> schema = SchemaOf(*this, LoadSchema, ParseSchema, SchemaFromJson);
  if (schema) ApplyUnit(unit(), *schema);
  return schema;
}

std::optional<LinkedSchema> Job::linked_schema() const {
  return SchemaOf(*this, LoadLinkedSchema, ParseLinkedSchema, LinkedSchemaFromJson);
}

std::shared_ptr<const Plan> Job::plan(Claims claims) const {
  const auto [json, source] = StoredOf(*this, "plan");
  auto stored = std::make_shared<const Plan>(PlanFromJson(json, source, claims));
  plan_is_grouped_by_default_ = json.contains(kGroupedByDefault);
  return stored;
}

std::shared_ptr<const Plan> Job::plan_to_collect() const {
  std::shared_ptr<const Plan> stored = plan();
  RequireCollectable(*stored, fmt::format("`{}`", verb().name), On("curated"));
  return stored;
}

Tally Job::tally() const {
  const auto [json, source] = StoredOf(*this, "tally");
  Tally tally = TallyFromJson(json, source);
  if (tally.tables.cells.size() < tally.plan->measurements.size()) {
    FailInput(In(source), "this tally lacks the tables that its curator measured.");
  }
  return tally;
}

FittedModel Job::model() const { return std::apply(ModelFromJson, StoredOf(*this, "model")); }

Json Job::statistics() const { return StoredOf(*this, "statistics").first; }

ReportSources Job::reports() const {
  std::ignore = ReportFilesOf(*this);
  const ReportParts parts = Get<ReportParts>("reports").value();
  ReportSources sources;
  for (size_t place = 0; place < parts.size(); ++place) {
    if (const auto* bytes = std::get_if<Bytes>(&parts[place])) {
      sources.push_back(ReportBytes(bytes->data, fmt::format("part {} of the reports", place + 1)));
      sources.back().is_file = !On("disjoint");
    } else {
      std::ranges::move(ReportFiles({std::get<fs::path>(parts[place])}),
                        std::back_inserter(sources));
    }
  }
  return sources;
}

std::optional<std::pair<Json, std::string>> Job::ReceiptOf(std::string_view table) const {
  if (Has("receipt")) return StoredOf(*this, "receipt");
  const auto path = Path(table);
  std::error_code ignored;
  if (!path || IsStream(*path) || !fs::exists(ReceiptBeside(*path), ignored)) return std::nullopt;
  return StoredAt(ReceiptBeside(*path));
}

bool Job::IsLinked(std::string_view name) const {
  const auto path = Path(name);
  const bool several =
      path ? IsLinkedInput(*path, reading(), Path("schema"), Text("unit"), Has("person"))
           : Get<ArrowTables>(name).has_value();
  for (const char* option : {"person", "max-rows", "per-person"}) {
    if (!several || !Has(option)) continue;
    FailUsage("{} is for one table, and these are linked ones.\nTheir schema says who a person is.",
              Option(option));
  }
  if (!several && Has("unit")) {
    FailUsage("{} is for linked frames, and this is one frame.", Option("unit"));
  }
  return several;
}

TableSource Job::FrameSource(ArrowTable table, std::string what, const ReadOptions& reading) const {
  if (reading.delimiter || reading.encoding || reading.header == false || reading.skip_rows ||
      reading.sheet || reading.decimal || reading.date_order) {
    FailUsage("reading options have no effect on a data frame.");
  }
  FrameDestination destination = FrameDestination::kOther;
  const auto output = Path("output");
  if (!output && (verb().name == "release" || verb().name == "replicate")) {
    destination = FrameDestination::kFrame;
  } else if (verb().name == "release" && DialectOf(FormatByExtension(*output)) != Dialect::kNone) {
    destination = FrameDestination::kPackageFile;
  }
  const NoteTaker note_once = NoteOnce(monitor());
  return {.open =
              [=, table = std::move(table), what = std::move(what)](const Schema* schema) {
                return ReadFrame(table.open(), what, table.rows, table.codebook, schema,
                                 destination, note_once);
              },
          .flags = reading};
}

TableSource Job::Table(std::string_view name, std::string what, const ReadOptions& reading,
                       const fs::path& destination) const {
  if (const auto path = Path(name))
    return FileSource(*path, reading, monitor(), destination, /*may_be_empty=*/false, threads());
  const auto table = Get<ArrowTable>(name);
  if (!table) FailUsage("{} must be one table here.", Option(name));
  return FrameSource(*table, std::move(what), reading);
}

LinkedInput Job::LinkedTables(std::string_view name, std::string what, const ReadOptions& reading,
                              const fs::path& destination) const {
  reads_linked_ = true;
  if (const auto path = Path(name)) return OpenLinked(*path, reading, monitor(), destination);
  const auto tables = Get<ArrowTables>(name);
  if (!tables) FailUsage("{} must be linked frames here, each under its name.", Option(name));
  LinkedInput input{.source = std::move(what)};
  for (const auto& [table, frame] : *tables) {
    input.tables.emplace(table, FrameSource(frame, fmt::format(R"(frame "{}")", table), reading));
  }
  return input;
}

bool Job::CanFollow(const Phrase& remedy) const {
  using enum Phrase::Part::Kind;
  const auto takes = [&](const std::string& option) {
    return verb().Find(option) != nullptr && !(reads_linked_ && option == "no-header");
  };
  return !remedy.Names(kCommand).empty() || std::ranges::all_of(remedy.Names(kOption), takes);
}

std::vector<fs::path> Job::input_files() const {
  std::vector<fs::path> inputs = ReportFilesOf(*this);
  for (const OptionRow* row : verb().rows()) {
    const auto path = Path(row->name);
    if (path && row->type != OptionType::kOutput) inputs.push_back(*path);
  }
  return inputs;
}

}  // namespace twofold
