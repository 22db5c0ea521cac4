#pragma once

#include <nanobind/nanobind.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/json_fwd.h"
#include "core/schema.h"
#include "formats/output_set.h"
#include "frames.h"
#include "python_monitor.h"
#include "release/randomize_table.h"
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
  [[nodiscard]] WriteOptions writing() const;
  [[nodiscard]] size_t threads() const;

  // These remember the files that they open, so that no output replaces one.

  /// From the path `schema`, or the text `schema_toml` or `schema_json`.
  [[nodiscard]] std::optional<Schema> schema();
  [[nodiscard]] Keying keying();
  /// A pyarrow Table, which messages call `what`, or a path. See FileSource for `destination`.
  [[nodiscard]] TableSource Table(const char* name, std::string what, const ReadOptions& reading,
                                  const std::filesystem::path& destination = {});

  /// The call's outputs. Open every input first.
  [[nodiscard]] OutputSet& outputs();
  /// Stages the file that a keyword names, or returns null if there is no such keyword.
  [[nodiscard]] StagedFile* Stage(const char* name, bool secret = false);
  /// The file `output` if that is given, and otherwise `frame`.
  [[nodiscard]] TableSink Sink(FrameSink& frame);

 private:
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

/// Adds a function that Python calls through `twofold._call.call`.
void Define(nb::module_& module, const char* name, nb::object (*function)(Call&));

// Each file of functions adds its own.
void DefineTables(nb::module_& module);

}  // namespace twofold::python
