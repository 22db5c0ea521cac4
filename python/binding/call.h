#pragma once

#include <nanobind/nanobind.h>

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/json_fwd.h"
#include "frames.h"
#include "input/linked/linked_tables.h"
#include "output/tables/output_set.h"
#include "privacy/boundary/table_people.h"
#include "python_monitor.h"
#include "schema/linked/linked_schema.h"
#include "schema/schema.h"
#include "steps/collect/report_source.h"
#include "twofold/grouping.h"
#include "twofold/options.h"

namespace twofold::python {

/// The keywords of one call from Python, as the core's types. Its methods need the interpreter
/// lock. A keyword that is absent is unset, and one of the wrong type is a usage error.
class Call {
 public:
  Call(nb::dict keywords, nb::handle listener);

  [[nodiscard]] Monitor& monitor() { return monitor_; }
  [[nodiscard]] bool Has(const char* name) const { return keywords_.contains(name); }
  [[nodiscard]] nb::object Object(const char* name) const { return keywords_[name]; }

  [[nodiscard]] bool Flag(const char* name) const;
  [[nodiscard]] std::optional<double> Number(const char* name) const;
  [[nodiscard]] std::optional<size_t> Count(const char* name) const;
  [[nodiscard]] std::optional<std::string> Text(const char* name) const;
  [[nodiscard]] std::vector<std::string> Names(const char* name) const;
  [[nodiscard]] std::optional<std::filesystem::path> Path(const char* name) const;

  [[nodiscard]] Budget budget() const;
  [[nodiscard]] Roles roles() const;
  [[nodiscard]] ReadOptions reading() const;
  [[nodiscard]] Grouping grouping() const;
  [[nodiscard]] size_t threads() const;
  /// Whether the keyword gives linked tables: a dict of frames, a folder, or a database of them.
  [[nodiscard]] bool IsLinked(const char* name) const;

  // These remember the files that they open, so that no output replaces one.

  /// From the path `schema`, or the text `schema_toml` or `schema_json`.
  [[nodiscard]] std::optional<Schema> schema();
  [[nodiscard]] std::optional<LinkedSchema> linked_schema();
  [[nodiscard]] Keying keying();
  /// A plan, tally or model, from its bytes or its path, and what messages call it.
  [[nodiscard]] std::pair<Json, std::string> Stored(const char* name);
  /// From a list of bytes and paths. Unless `disjoint` is set, one may be a copy of another.
  [[nodiscard]] ReportSources reports();
  /// A pyarrow Table, which messages call `what`, or a path. See FileSource for `destination`.
  [[nodiscard]] TableSource Table(const char* name, std::string what, const ReadOptions& reading,
                                  const std::filesystem::path& destination = {});
  [[nodiscard]] LinkedInput Tables(const char* name, std::string what, const ReadOptions& reading);

  /// The call's outputs. Open every input first.
  [[nodiscard]] OutputSet& outputs();
  /// Stages the file that a keyword names, or returns null if there is no such keyword.
  [[nodiscard]] StagedFile* Stage(const char* name, bool secret = false);
  /// The file `output` if that is given, and otherwise `frame`.
  [[nodiscard]] TableSink Sink(FrameSink& frame);
  [[nodiscard]] LinkedSink Sinks(std::map<std::string, FrameSink>& frames);

 private:
  [[nodiscard]] WriteOptions writing() const;
  std::filesystem::path Input(const char* name);

  nb::dict keywords_;
  PythonMonitor monitor_;
  std::vector<std::filesystem::path> inputs_;
  std::optional<OutputSet> outputs_;
};

/// Runs `work` without the interpreter lock.
template <typename Work>
auto Unlocked(const Work& work) {
  const nb::gil_scoped_release unlocked;
  return work();
}

/// Text that may hold a path, and so need not be valid UTF-8.
[[nodiscard]] nb::str ToPython(const std::string& text);
[[nodiscard]] nb::object ToPython(const Json& json);

/// Makes a text without the lock, writes it to any `output`, and returns its bytes.
[[nodiscard]] nb::object Store(Call& call, const std::function<std::string()>& make,
                               Compression compression = Compression::kNone);

/// Writes the receipt to any `file`, commits the outputs, and returns (table, receipt, summary).
[[nodiscard]] nb::object Publish(Call& call, nb::handle table, const Json& receipt,
                                 StagedFile* file);

/// Adds a function that Python calls through `twofold._call.call`.
void Define(nb::module_& module, const char* name, nb::object (*function)(Call&));

// Each file of functions adds its own.
void DefineSteps(nb::module_& module);
void DefineTables(nb::module_& module);

}  // namespace twofold::python
