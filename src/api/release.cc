#include "twofold/release.h"

#include "core/pipeline.h"
#include "core/schema_io.h"
#include "formats/table_file.h"
#include "release/key_file.h"
#include "release/release_table.h"
#include "tally/tally_io.h"

namespace twofold {
namespace {

namespace fs = std::filesystem;

fs::path ReceiptPath(const fs::path& output, const ReleaseOptions& options) {
  if (options.receipt) return *options.receipt;
  if (output == "-") {
    FailUsage("a table on standard output needs --receipt FILE: it is published with its receipt.");
  }
  return (output.has_filename() ? output : output.parent_path()).string() + ".receipt.json";
}

std::vector<fs::path> InputsOf(const fs::path& input, const ReleaseOptions& options) {
  std::vector<fs::path> inputs = {input};
  for (const auto& path : {options.schema, options.key}) {
    if (path) inputs.push_back(*path);
  }
  return inputs;
}

}  // namespace

ReleaseResult Release(const fs::path& input, const fs::path& output, const ReleaseOptions& options,
                      Monitor& monitor) {
  CheckBudget(options.budget);
  if (options.id && !options.key) FailUsage("--id needs --key.");
  TableOptions table{.budget = options.budget,
                     .roles = options.roles,
                     .shuffle = options.shuffle,
                     .full_tally = options.tally || options.html,
                     .threads = ThreadCount(options.threads)};
  const fs::path receipt_path = ReceiptPath(output, options);
  if (options.schema) table.schema = LoadSchema(*options.schema);
  table.keying.id = options.id;
  if (options.key) table.keying.key = LoadKey(*options.key);

  OutputSet outputs(InputsOf(input, options), options.writing.force);
  const TableSink sink = FileSink(output, options.writing, outputs, monitor);
  StagedFile& receipt_file = outputs.Stage(receipt_path);
  StagedFile* tally_file = options.tally ? &outputs.Stage(*options.tally) : nullptr;

  const Released released =
      ReleaseTable(FileSource(input, options.reading, monitor, output), sink, table, monitor);
  ReleaseResult result{FormatJson(released.receipt), Summarize(released.receipt)};
  receipt_file.Write(result.receipt);
  if (tally_file != nullptr) tally_file->Write(FormatJson(TallyToJson(released.tally)));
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
