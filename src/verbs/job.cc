#include "verbs/job.h"

#include <algorithm>
#include <iterator>
#include <set>
#include <tuple>
#include <utility>

#include "base/files.h"
#include "base/pipeline.h"
#include "formats/file_format.h"
#include "formats/sha256.h"
#include "input/table_file.h"
#include "input/typed/frame_reader.h"
#include "output/companion/companion.h"
#include "output/tables/table_file.h"
#include "schema/linked/settle.h"
#include "schema/schema_io.h"
#include "steps/fit/model_io.h"
#include "steps/receipt/recipe.h"
#include "steps/receipt/summary.h"
#include "steps/tally/tally_io.h"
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

std::string OutputName(const fs::path& path) {
  return path == "-" ? "standard output" : path.string();
}

/// What a recipient knows an output by: its name, without the publisher's folders.
std::string PublicName(const std::optional<fs::path>& path) {
  if (!path || IsStream(*path)) return "";
  return (path->has_filename() ? *path : path->parent_path()).filename().string();
}

}  // namespace

Budget Job::budget() const {
  return {.epsilon = Number("epsilon"),
          .column_epsilon = Number("column-epsilon"),
          .method = ParseMethod(Text("method").value_or("joint")),
          .split = Number("split"),
          .trust = ParseTrust(Text("trust").value_or("nobody")),
          .delta = Number("delta"),
          .question_columns = question_columns()};
}

size_t Job::question_columns() const {
  if (const auto most = Get<std::string>("question-columns")) return ParseQuestionColumns(*most);
  // Clients and keys of version 1.0 need the plans that it made.
  return verb().name == "plan" || (key() != nullptr && key()->format == 1) ? 2 : kAutoColumns;
}

Roles Job::roles() const {
  Roles roles{Names("keep"), Names("drop"), Names("protect")};
  if (const auto rest = Text("rest")) roles.rest = ParseRest(*rest);
  return roles;
}

Grouping Job::grouping() const { return {Text("person"), Count("max-rows"), Names("per-person")}; }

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
  if (const StoredKey* stored = key()) keying.key = stored->key;
  if (keying.id && !keying.key) FailUsage("{} needs {}.", Option("id"), Option("key"));
  return keying;
}

std::optional<Schema> Job::schema() const {
  return SchemaOf(*this, LoadSchema, ParseSchema, SchemaFromJson);
}

std::optional<LinkedSchema> Job::linked_schema() const {
  return SchemaOf(*this, LoadLinkedSchema, ParseLinkedSchema, LinkedSchemaFromJson);
}

std::shared_ptr<const Plan> Job::plan(Claims claims) const {
  const auto [json, source] = StoredOf(*this, "plan");
  return std::make_shared<const Plan>(PlanFromJson(json, source, claims));
}

std::shared_ptr<const Plan> Job::plan_to_collect() const {
  std::shared_ptr<const Plan> stored = plan();
  if (!On("curated")) RequireLocal(*stored, fmt::format("`{}`", verb().name));
  return stored;
}

Tally Job::tally() const {
  const auto [json, source] = StoredOf(*this, "tally");
  Tally tally = TallyFromJson(json, source);
  if (tally.tables.size() < tally.plan->measurements.size()) {
    FailInput("{}: this tally lacks the tables that its curator measured.", source);
  }
  return tally;
}

Model Job::model() const { return std::apply(ModelFromJson, StoredOf(*this, "model")); }

Json Job::statistics() const { return StoredOf(*this, "statistics").first; }

ReportSources Job::reports() const {
  std::ignore = ReportFilesOf(*this);
  const ReportParts parts = Get<ReportParts>("reports").value();
  ReportSources sources;
  for (size_t place = 0; place < parts.size(); ++place) {
    if (const auto* bytes = std::get_if<Bytes>(&parts[place])) {
      sources.push_back(ReportBytes(bytes->data, fmt::format("reports[{}]", place)));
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
  if (const auto path = Path(name)) {
    return IsLinkedInput(*path, reading(), Path("schema"), Text("unit"), grouping());
  }
  CheckGrouping(grouping());
  const bool several = Get<ArrowTables>(name).has_value();
  if (several && Has("person")) {
    FailUsage("{} is for one frame, and these are several.", Option("person"));
  }
  if (!several && Has("unit")) {
    FailUsage("{} is for linked frames, and this is one frame.", Option("unit"));
  }
  return several;
}

TableSource Job::FrameSource(ArrowTable table, std::string what, const ReadOptions& reading) const {
  if (reading.delimiter || reading.encoding || reading.header || reading.skip_rows ||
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
  const NoteTaker note_once =
      [&monitor = monitor(),
       said = std::make_shared<std::set<std::string>>()](const std::string& text) {
        if (said->insert(text).second) monitor.Note(text);
      };
  return {[=, table = std::move(table), what = std::move(what)](const Schema* schema) {
    return ReadFrame(table.open(), what, table.rows, table.codebook, schema, destination,
                     note_once);
  }};
}

TableSource Job::Table(std::string_view name, std::string what, const ReadOptions& reading,
                       const fs::path& destination) const {
  if (const auto path = Path(name))
    return FileSource(*path, reading, monitor(), destination, /*may_be_empty=*/false, threads());
  const auto table = Get<ArrowTable>(name);
  if (!table) FailUsage("{} must be one table here.", Option(name));
  return FrameSource(*table, std::move(what), reading);
}

LinkedInput Job::Tables(std::string_view name, std::string what, const ReadOptions& reading,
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

OutputSet& Job::outputs() {
  if (outputs_) return *outputs_;
  std::vector<fs::path> inputs = ReportFilesOf(*this);
  for (const OptionRow* row : verb().rows()) {
    const auto path = Path(row->name);
    if (path && row->type != OptionType::kOutput) inputs.push_back(*path);
  }
  return outputs_.emplace(std::move(inputs), On("force"));
}

StagedFile* Job::Stage(std::string_view name, bool secret) {
  const auto path = name == "receipt" ? receipt_path() : Path(name);
  return path ? &outputs().Stage(*path, secret) : nullptr;
}

std::string Job::Store(const std::function<std::string()>& make) {
  StagedFile* file = Stage("output");
  std::string text = make();
  if (file != nullptr) file->Write(text);
  return text;
}

TableSink Job::Hold(Frame& frame) const {
  if (Path("data") || Path("table")) return FrameSink(frame);
  return WithCodes(FrameSink(frame), frame.codebook, monitor());
}

TableSink Job::Sink(Result& result) {
  const WriteOptions options = writing();
  outputs().KeepChecksums();
  if (const auto path = Path("output")) return FileSink(*path, options, outputs(), monitor());
  return Hold(result.table.emplace());
}

LinkedSink Job::Sinks(Result& result) {
  const WriteOptions options = writing();
  outputs().KeepChecksums();
  if (const auto path = Path("output")) {
    return LinkedFileSink(*path, Path("data").value_or(""), options, outputs(), monitor());
  }
  return [this, &result](const DatabaseTable& table) { return Hold(result.tables[table.name]); };
}

std::optional<fs::path> Job::receipt_path() const {
  return Has("receipt") || !Has("output") ? Path("receipt") : ReceiptBeside(*Path("output"));
}

void Job::Finish(Released& released, StagedFile* file, StagedFile* page, Result& result) {
  Json& receipt = released.receipt;
  const std::string sha256 = Checksum();
  if (!sha256.empty()) receipt["sha256"] = sha256;
  AddWriting(writing(), receipt.at("recipe"));
  result.summary = Summarize(receipt);
  if (ledger_) {
    result.summary += Charge(*released.tally.plan, sha256, released.noise);
    receipt["ledger"] = ledger_->Totals();
  }
  // The long parts go last, for whoever reads the file.
  for (const char* part : {"columns", "pairs", "recipe"}) {
    Json moved = std::move(receipt.at(part));
    receipt.erase(part);
    receipt[part] = std::move(moved);
  }
  if (file != nullptr) {
    file->Write(FormatJson(receipt));
    result.closing =
        fmt::format("Wrote {} and its receipt, {}.\n", output_name(), OutputName(*receipt_path()));
  }
  if (page != nullptr) {
    page->Write(CompanionPage(receipt, released.tally, PublicName(Path("output"))));
    result.closing += fmt::format("Publish it with its page, {}.\n", OutputName(*Path("html")));
  }
  result.receipt.emplace(std::move(receipt));
}

std::string Job::Checksum() {
  const auto output = Path("output");
  if (!output) return "";
  std::map<fs::path, std::string> staged = outputs().Checksums();
  if (staged.contains(*output)) return staged[*output];
  for (const auto& other : {receipt_path(), Path("tally"), Path("html")})
    staged.erase(other.value_or(""));
  std::map<std::string, std::string> tables;
  for (const auto& [path, checksum] : staged) tables[path.filename()] = checksum;
  return Sha256::OfListing(tables);
}

void Job::Commit(const Result& result) {
  bool charged = false;
  try {
    outputs().Commit([&] {
      if (result.figures) context_.show_figures(result);
      if (ledger_) ledger_->Write();
      charged = ledger_.has_value();
    });
  } catch (...) {
    if (charged && !outputs().sent()) ledger_->Retract();
    throw;
  }
}

void Job::Admit(double least, double most) {
  const auto path = Path("ledger");
  if (!path && Has("cap")) FailUsage("{} needs {}.", Option("cap"), Option("ledger"));
  if (!path) return;
  if (!ledger_) ledger_.emplace(*path, Number("cap"), monitor());
  ledger_->Admit(least, most, key_name());
}

std::string Job::Charge(const Plan& plan, std::string sha256, std::string noise) {
  if (!ledger_) return "";
  ledger_->Add({.title = plan.schema.title,
                .output = Has("output") ? output_name() : "",
                .sha256 = std::move(sha256),
                .trust = std::string(Name(plan.budget.trust)),
                .epsilon = plan.epsilon,
                .delta = plan.budget.delta.value_or(0),
                .key = key_name(),
                .noise = std::move(noise)});
  return ledger_->Summary();
}

std::string Job::key_name() const {
  return key() != nullptr ? ToHex(key()->key.Derive("ledger").bytes()).substr(0, 16) : "";
}

std::string Job::output_name() const { return OutputName(Path("output").value_or("memory")); }

}  // namespace twofold
