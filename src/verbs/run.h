#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "twofold/monitor.h"
#include "verbs/frame.h"
#include "verbs/request.h"

namespace twofold {

/// What a verb found, for programs and for people.
struct Figures {
  Json json;
  std::string text;
};

/// What a front end needs to know of some reports to divide the work on them.
struct ReportFacts {
  uint64_t rows = 0;
  /// How many make a batch, and how many of them a fit wants as its sample.
  size_t batch_rows = 0;
  uint64_t sample_rows = 0;
  /// The columns that they carry unprotected.
  std::vector<std::string> kept;
};

/// What a verb made. Each fills the parts that it has.
struct Result {
  /// The contents of a file, and what it is: "schema", "sentences", "plan", "tally", "model", or
  /// "reports" that cannot be read back from an output.
  std::string file;
  std::string_view file_kind;
  /// A table that no output was named for, or linked tables by name.
  std::optional<Frame> table;
  std::map<std::string, Frame> tables;
  /// Replicates that no output was named for, each with its table or tables.
  std::vector<Result> copies;
  std::optional<Json> receipt;
  std::optional<Figures> figures;
  std::optional<ReportFacts> reports;
  /// A curator's exact counts of one part of a table. They are as secret as its rows.
  std::string counts;
  /// For the operator: what was spent, before any figures, and what was written, after them.
  Phrase summary;
  Phrase closing;
  /// Whether a test, such as an audit, found a fault.
  bool failed = false;
};

/// What a front end gives to a run.
struct Context {
  Monitor& monitor;
  /// True for a package, which takes outputs from the Result and so need not name files for them.
  bool in_memory = false;
  /// Is told at once what `serve` has to say before it ends.
  std::function<void(const Result&)> announce = [](const Result&) {};
  /// Is given a result that has figures before its files appear, so that none does if it throws.
  std::function<void(const Result&)> show_figures = [](const Result&) {};
};

/// Runs any verb for any front end. Its files appear together at the end; if it throws, none does.
[[nodiscard]] Result Run(const Request& request, Context& context);

}  // namespace twofold
