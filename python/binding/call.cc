#include "call.h"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/files.h"
#include "base/json.h"
#include "base/names.h"
#include "base/pipeline.h"
#include "input/table_file.h"
#include "privacy/random/key_file.h"
#include "schema/linked/settle.h"
#include "schema/schema_io.h"
#include "steps/plan/plan_io.h"
#include "verbs/linked_files.h"

namespace twofold::python {
namespace {

template <typename T>
std::optional<T> Get(const nb::dict& keywords, const char* name, const char* expected) {
  if (!keywords.contains(name)) return std::nullopt;
  const nb::object given = keywords[name];
  T value{};
  if ((!std::is_same_v<T, bool> && nb::isinstance<nb::bool_>(given)) ||
      !nb::try_cast(given, value)) {
    FailUsage("`{}` takes {}.", name, expected);
  }
  return value;
}

std::optional<char> Delimiter(const Call& call, const char* name) {
  const std::optional<std::string> text = call.Text(name);
  if (!text) return std::nullopt;
  if (text->size() != 1 || text->find_first_of("\"\n\r") == 0) {
    FailUsage("`{}` takes one character other than a quote.", name);
  }
  return text->front();
}

std::string_view ViewOf(nb::handle bytes) {
  const auto held = nb::borrow<nb::bytes>(bytes);
  return {held.c_str(), held.size()};
}

void RefuseForFrames(const ReadOptions& options) {
  if (options.delimiter || options.encoding || options.header || options.skip_rows ||
      options.sheet || options.decimal || options.date_order) {
    FailUsage("reading options have no effect on a data frame.");
  }
}

template <typename Kind>
std::optional<Kind> SchemaText(const Call& call,
                               Kind (*parse)(std::string_view, const std::string&),
                               Kind (*from_json)(const Json&, const std::string&)) {
  const std::string source = Schema().source;
  if (const auto text = call.Text("schema_toml")) return parse(*text, source);
  if (const auto text = call.Text("schema_json"))
    return from_json(ParseJson(*text, source), source);
  return std::nullopt;
}

}  // namespace

Call::Call(nb::dict keywords, nb::handle listener)
    : keywords_(std::move(keywords)), monitor_(listener) {}

bool Call::Flag(const char* name) const {
  return Get<bool>(keywords_, name, "True or False").value_or(false);
}

std::optional<double> Call::Number(const char* name) const {
  return Get<double>(keywords_, name, "a number");
}

std::optional<size_t> Call::Count(const char* name) const {
  return Get<size_t>(keywords_, name, "a whole number that is not negative");
}

std::optional<std::string> Call::Text(const char* name) const {
  return Get<std::string>(keywords_, name, "a string");
}

std::vector<std::string> Call::Names(const char* name) const {
  using List = std::vector<std::string>;
  return Get<List>(keywords_, name, "a list of column names").value_or(List());
}

std::optional<std::filesystem::path> Call::Path(const char* name) const {
  return Get<std::filesystem::path>(keywords_, name, "the path of a file");
}

Budget Call::budget() const {
  return {.epsilon = Number("epsilon"),
          .column_epsilon = Number("column_epsilon"),
          .method = ParseMethod(Text("method").value_or("joint")),
          .split = Number("split")};
}

Roles Call::roles() const {
  Roles roles{Names("keep"), Names("drop"), Names("protect")};
  if (const auto rest = Text("rest")) roles.rest = ParseRest(*rest);
  return roles;
}

ReadOptions Call::reading() const {
  ReadOptions options{.delimiter = Delimiter(*this, "delimiter"),
                      .encoding = Text("encoding"),
                      .header = Get<bool>(keywords_, "header", "True or False"),
                      .skip_rows = Count("skip_rows"),
                      .sheet = Text("sheet")};
  if (const auto mark = Text("decimal")) {
    if (mark != "." && mark != ",") FailUsage(R"(`decimal` takes "." or ",".)");
    options.decimal = mark->front();
  }
  if (const auto order = Text("date_order")) options.date_order = ParseDateOrder(*order);
  return options;
}

WriteOptions Call::writing() const {
  const WriteOptions options{.delimiter = Delimiter(*this, "output_delimiter"),
                             .excel = Flag("excel"),
                             .raw_text = Flag("raw_text"),
                             .force = Flag("force")};
  if (!Has("output") && (options.delimiter || options.excel || options.raw_text)) {
    FailUsage("writing options have no effect without `output`.");
  }
  return options;
}

Grouping Call::grouping() const { return {Text("person"), Count("max_rows"), Names("per_person")}; }

bool Call::IsLinked(const char* name) const {
  const nb::object given = Object(name);
  const bool several = nb::isinstance<nb::dict>(given);
  if (!several && !IsFrame(given)) {
    return IsLinkedInput(*Path(name), reading(), Path("schema"), Text("unit"), grouping());
  }
  CheckGrouping(grouping());
  if (several && Has("person")) FailUsage("`person` is for one frame, and this is a dict of them.");
  if (!several && Has("unit")) FailUsage("`unit` is for a dict of frames, and this is one frame.");
  return several;
}

size_t Call::threads() const { return ThreadCount(Count("threads")); }

std::filesystem::path Call::Input(const char* name) { return inputs_.emplace_back(*Path(name)); }

std::optional<Schema> Call::schema() {
  if (Has("schema")) return LoadSchema(Input("schema"));
  return SchemaText(*this, ParseSchema, SchemaFromJson);
}

std::optional<LinkedSchema> Call::linked_schema() {
  if (Has("schema")) return LoadLinkedSchema(Input("schema"));
  return SchemaText(*this, ParseLinkedSchema, LinkedSchemaFromJson);
}

Keying Call::keying() {
  Keying keying{.id = Text("id")};
  if (keying.id && !Has("key")) FailUsage("`id` needs `key`.");
  if (Has("key")) keying.key = LoadKey(Input("key"));
  return keying;
}

std::pair<Json, std::string> Call::Stored(const char* name) {
  if (const nb::object given = Object(name); nb::isinstance<nb::bytes>(given)) {
    const std::string source = fmt::format("the {}", name);
    return {ParseJson(ViewOf(given), source), source};
  }
  const std::filesystem::path path = Input(name);
  return {ParseJson(ReadSmallFile(path, kMaxStoredBytes), path.string()), path.string()};
}

ReportSources Call::reports() {
  ReportSources sources;
  std::vector<std::filesystem::path> paths;
  size_t place = 0;
  for (const nb::handle part : Object("reports")) {
    if (nb::isinstance<nb::bytes>(part)) {
      sources.push_back(ReportBytes(ViewOf(part), fmt::format("reports[{}]", place)));
      sources.back().is_file = !Flag("disjoint");
    } else {
      paths.push_back(nb::cast<std::filesystem::path>(part));
      std::ranges::move(ReportFiles({paths.back()}), std::back_inserter(sources));
    }
    ++place;
  }
  std::ranges::move(ListReportFiles(paths), std::back_inserter(inputs_));
  return sources;
}

TableSource Call::Table(const char* name, std::string what, const ReadOptions& reading,
                        const std::filesystem::path& destination) {
  const nb::object table = Object(name);
  if (nb::isinstance<nb::dict>(table)) FailUsage("`{}` must be one table here.", name);
  if (!IsFrame(table)) return FileSource(Input(name), reading, monitor_, destination);
  RefuseForFrames(reading);
  return FrameSource(table, std::move(what));
}

LinkedInput Call::Tables(const char* name, std::string what, const ReadOptions& reading) {
  const nb::object tables = Object(name);
  if (IsFrame(tables)) FailUsage("`{}` must be a dict of frames here.", name);
  if (!nb::isinstance<nb::dict>(tables)) return OpenLinked(Input(name), reading, monitor_);
  RefuseForFrames(reading);
  LinkedInput input{.source = std::move(what)};
  for (const auto [key, frame] : nb::borrow<nb::dict>(tables)) {
    const auto table = nb::cast<std::string>(key);
    input.tables.emplace(table, FrameSource(frame, fmt::format(R"(frame "{}")", table)));
  }
  return input;
}

OutputSet& Call::outputs() {
  if (!outputs_) outputs_.emplace(inputs_, Flag("force"));
  return *outputs_;
}

StagedFile* Call::Stage(const char* name, bool secret) {
  return Has(name) ? &outputs().Stage(*Path(name), secret) : nullptr;
}

TableSink Call::Sink(FrameSink& frame) {
  const WriteOptions options = writing();
  if (const auto path = Path("output")) return FileSink(*path, options, outputs(), monitor_);
  return frame.sink();
}

LinkedSink Call::Sinks(std::map<std::string, FrameSink>& frames) {
  const WriteOptions options = writing();
  if (const auto path = Path("output")) {
    const bool from_files = !nb::isinstance<nb::dict>(Object("data"));
    return LinkedFileSink(*path, from_files ? *Path("data") : "", options, outputs(), monitor_);
  }
  return [&frames](const DatabaseTable& table) { return frames[table.name].sink(); };
}

nb::str ToPython(const std::string& text) {
  return nb::steal<nb::str>(
      PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace"));
}

nb::object ToPython(const Json& json) {
  return nb::module_::import_("json").attr("loads")(ToPython(FormatJson(json)));
}

nb::object Store(Call& call, const std::function<std::string()>& make, Compression compression) {
  StagedFile* file = call.Stage("output");
  OutputSet& outputs = call.outputs();
  const std::string text = Unlocked([&] {
    std::string made = make();
    if (file != nullptr) {
      Buffer bytes;
      bytes.Append(made);
      if (compression != Compression::kNone) Compress(compression, bytes);
      file->Write(bytes.view());
    }
    outputs.Commit();
    return made;
  });
  return nb::bytes(text.data(), text.size());
}

nb::object Publish(Call& call, nb::handle table, const Json& receipt, StagedFile* file) {
  if (file != nullptr) file->Write(FormatJson(receipt));
  OutputSet& outputs = call.outputs();
  Unlocked([&] { outputs.Commit(); });
  return nb::make_tuple(table, ToPython(receipt), ToPython(Summarize(receipt)));
}

void Define(nb::module_& module, const char* name, nb::object (*function)(Call&)) {
  module.def(name, [function](nb::dict keywords, nb::handle listener) {
    Call call(std::move(keywords), listener);
    return function(call);
  });
}

}  // namespace twofold::python
