#include "base/pipeline.h"
#include "input/table_file.h"
#include "output/companion/companion.h"
#include "output/tables/table_file.h"
#include "privacy/random/key_file.h"
#include "schema/schema_io.h"
#include "steps/plan/make_plan.h"
#include "steps/receipt/receipt.h"
#include "steps/tally/tally_io.h"
#include "twofold/release.h"
#include "verbs/linked_files.h"
#include "verbs/release_linked.h"
#include "verbs/release_table.h"

namespace twofold {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> InputsOf(const fs::path& input, const ReleaseOptions& options) {
  std::vector<fs::path> inputs = {input};
  for (const auto& path : {options.schema, options.key}) {
    if (path) inputs.push_back(*path);
  }
  return inputs;
}

/// Stages the tables in `outputs`, and returns the long work of filling them.
std::function<Released()> StageRelease(const fs::path& input, const fs::path& output,
                                       const ReleaseOptions& options, OutputSet& outputs,
                                       Monitor& monitor) {
  TableOptions table{.budget = options.budget,
                     .roles = options.roles,
                     .shuffle = options.shuffle,
                     .full_tally = options.tally.has_value(),
                     .threads = ThreadCount(options.threads)};
  table.keying.id = options.id;
  if (options.key) table.keying.key = LoadKey(*options.key);
  if (IsLinkedInput(input, options.reading, options.schema, options.unit, options.grouping)) {
    LinkedOptions linked{table.budget, {}, options.unit, table.roles, table.keying, table.threads};
    if (options.schema) linked.schema = LoadLinkedSchema(*options.schema);
    const LinkedInput tables = OpenLinked(input, options.reading, monitor);
    const LinkedSink sink = LinkedFileSink(output, input, options.writing, outputs, monitor);
    return [=, &monitor] { return ReleaseLinked(tables, sink, linked, monitor); };
  }
  if (options.schema) table.schema = LoadSchema(*options.schema);
  const TableSink sink = FileSink(output, options.writing, outputs, monitor);
  return [=, &monitor] {
    const TableSource source = FileSource(input, options.reading, monitor, output);
    return options.grouping.person ? ReleaseByPerson(source, sink, table, options.grouping, monitor)
                                   : ReleaseTable(source, sink, table, monitor);
  };
}

}  // namespace

ReleaseResult Release(const fs::path& input, const fs::path& output, const ReleaseOptions& options,
                      Monitor& monitor) {
  CheckBudget(options.budget);
  if (options.id && !options.key) FailUsage("--id needs --key.");
  const fs::path receipt_path = options.receipt ? *options.receipt : ReceiptBeside(output);
  OutputSet outputs(InputsOf(input, options), options.writing.force);
  const std::function<Released()> release = StageRelease(input, output, options, outputs, monitor);
  StagedFile& receipt_file = outputs.Stage(receipt_path);
  StagedFile* tally_file = options.tally ? &outputs.Stage(*options.tally) : nullptr;
  StagedFile* page_file = options.html ? &outputs.Stage(*options.html) : nullptr;

  const Released released = release();
  ReleaseResult result{FormatJson(released.receipt), Summarize(released.receipt)};
  receipt_file.Write(result.receipt);
  if (tally_file != nullptr) tally_file->Write(FormatJson(TallyToJson(released.tally)));
  if (page_file != nullptr) page_file->Write(CompanionPage(released.receipt, released.tally));
  monitor.Progress("Writing", 0, 0);
  outputs.Commit();
  const auto name = [](const fs::path& path) {
    return path == "-" ? "standard output" : path.string();
  };
  result.summary +=
      fmt::format("Wrote {} and its receipt, {}.\n", name(output), name(receipt_path));
  return result;
}

}  // namespace twofold
