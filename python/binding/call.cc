#include "call.h"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <utility>

#include "core/json.h"
#include "core/names.h"
#include "core/pipeline.h"
#include "core/schema_io.h"
#include "formats/table_file.h"
#include "release/key_file.h"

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

bool IsSet(const ReadOptions& options) {
  return options.delimiter || options.encoding || options.header || options.skip_rows ||
         options.sheet || options.decimal || options.date_order;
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
  return {.delimiter = Delimiter(*this, "output_delimiter"),
          .excel = Flag("excel"),
          .raw_text = Flag("raw_text"),
          .force = Flag("force")};
}

size_t Call::threads() const { return ThreadCount(Count("threads")); }

std::filesystem::path Call::Input(const char* name) { return inputs_.emplace_back(*Path(name)); }

std::optional<Schema> Call::schema() {
  const std::string source = Schema().source;
  if (const auto text = Text("schema_toml")) return ParseSchema(*text, source);
  if (const auto text = Text("schema_json"))
    return SchemaFromJson(ParseJson(*text, source), source);
  if (Has("schema")) return LoadSchema(Input("schema"));
  return std::nullopt;
}

Keying Call::keying() {
  Keying keying{.id = Text("id")};
  if (keying.id && !Has("key")) FailUsage("`id` needs `key`.");
  if (Has("key")) keying.key = LoadKey(Input("key"));
  return keying;
}

TableSource Call::Table(const char* name, std::string what, const ReadOptions& reading,
                        const std::filesystem::path& destination) {
  const nb::object table = Object(name);
  if (!IsFrame(table)) return FileSource(Input(name), reading, monitor_, destination);
  if (IsSet(reading)) FailUsage("reading options have no effect on a data frame.");
  return FrameSource(table, std::move(what));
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
  if (options.delimiter || options.excel || options.raw_text) {
    FailUsage("writing options have no effect without `output`.");
  }
  return frame.sink();
}

nb::str ToPython(const std::string& text) {
  return nb::steal<nb::str>(
      PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace"));
}

nb::object ToPython(const Json& json) {
  return nb::module_::import_("json").attr("loads")(ToPython(FormatJson(json)));
}

void Define(nb::module_& module, const char* name, nb::object (*function)(Call&)) {
  module.def(name, [function](nb::dict keywords, nb::handle listener) {
    Call call(std::move(keywords), listener);
    return function(call);
  });
}

}  // namespace twofold::python
