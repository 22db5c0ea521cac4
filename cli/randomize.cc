#include <memory>

#include "base/fail.h"
#include "base/names.h"
#include "base/pipeline.h"
#include "formats/compression.h"
#include "input/table_file.h"
#include "privacy/random/key_file.h"
#include "shared_options.h"
#include "step.h"

namespace twofold::cli {
namespace {

struct RandomizeArguments {
  std::string input;
  std::string plan;
  std::string output;
  std::optional<std::string> key;
  std::optional<double> max_epsilon;
  std::optional<size_t> threads;
  bool force = false;
  bool quiet = false;
  RandomizeSettings settings;
  ReadOptions reading;
};

int RunRandomize(RandomizeArguments& arguments, Console& console) {
  console.set_quiet(arguments.quiet);
  RandomizeSettings& settings = arguments.settings;
  if (settings.keying.id && !arguments.key) FailUsage("--id needs --key.");
  if (arguments.input == "-" && arguments.plan == "-") {
    FailUsage("the table and the plan cannot both come from standard input.");
  }
  settings.threads = ThreadCount(arguments.threads);
  const std::shared_ptr<const Plan> plan = LoadSharedPlan(arguments.plan);
  if (arguments.max_epsilon) CheckMaxEpsilon(*plan, *arguments.max_epsilon, console);
  std::vector<std::filesystem::path> inputs = {arguments.input, arguments.plan};
  if (arguments.key) settings.keying.key = LoadKey(inputs.emplace_back(*arguments.key));

  OutputSet outputs(inputs, arguments.force);
  StagedFile& file = outputs.Stage(arguments.output);
  const Compression compression = CompressionOfReports(arguments.output);
  const auto write = [&](std::string_view lines) {
    if (compression == Compression::kNone) return file.Write(lines);
    Buffer bytes;
    bytes.Append(lines);
    Compress(compression, bytes);
    file.Write(bytes.view());
  };
  const uint64_t rows = RandomizeToLines(FileSource(arguments.input, arguments.reading, console),
                                         *plan, settings, write, console);
  if (rows == 0) FailInput("{}: the table has no rows.", InputName(arguments.input));
  outputs.Commit();
  console.Say(fmt::format(
      "{}Wrote {} to {}.\n{}\n", DescribePlan(*plan), Counted(rows, "report"),
      OutputName(arguments.output),
      settings.keying.id ? "With this key and plan, only people whose values change spend ε again."
      : arguments.key    ? "With this key and plan, any change to the table spends ε again."
                         : "Randomizing the same people again spends ε again."));
  return 0;
}

}  // namespace

void DeclareRandomize(Command& command) {
  const auto arguments = std::make_shared<RandomizeArguments>();
  RandomizeSettings& settings = arguments->settings;
  command.Argument("INPUT", arguments->input, "The table of people; - for standard input");
  command.Required("--plan", "PLAN", arguments->plan, "From `twofold plan`");
  command.Required("-o,--output", "REPORTS", arguments->output, "JSON Lines; may be .gz or .zst");
  command.Option("--max-epsilon", "E", arguments->max_epsilon, "Refuse a plan that spends more");
  command.Flag("--shuffle", settings.shuffled, "Write the reports in random order");
  command.Flag("--force", arguments->force, "Replace an existing output");
  command.Section("Repeatable runs");
  command.Option("--key", "FILE", arguments->key, "From `twofold keygen`; as secret as the input");
  command.Option("--id", "COL", settings.keying.id, "With --key: repeat reports across waves");
  AddReading(command, arguments->reading);
  command.Section("Running", /*rare=*/true);
  command.Option("--threads", "N", arguments->threads, "How many threads to use");
  command.Flag("--quiet", arguments->quiet, "Warnings and errors only");
  command.Example("twofold randomize people.csv --plan plan.json -o reports.jsonl --max-epsilon 4");
  command.OnRun([arguments](Console& console) { return RunRandomize(*arguments, console); });
}

}  // namespace twofold::cli
