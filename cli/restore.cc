#include <memory>

#include "base/json.h"
#include "input/table_file.h"
#include "privacy/random/key_file.h"
#include "shared_options.h"
#include "step.h"
#include "steps/fit/model_io.h"

namespace twofold::cli {
namespace {

struct RestoreArguments : StepArguments {
  std::string model;
  std::optional<std::string> receipt;
  std::optional<std::string> key;
  RestoreSettings settings;
  WriteOptions writing;
};

int RunRestore(RestoreArguments& arguments, Console& console) {
  console.set_quiet(arguments.quiet);
  const Intake intake = arguments.intake();
  const std::string receipt_path =
      arguments.receipt ? *arguments.receipt : ReceiptBeside(arguments.output).string();
  const Model model = ModelFromJson(LoadStored(arguments.model), InputName(arguments.model));
  if (arguments.key) arguments.settings.key = RestoreKey(LoadKey(*arguments.key), model);

  arguments.writing.force = arguments.force;
  OutputSet outputs(arguments.Inputs({arguments.model, arguments.key}), arguments.force);
  const TableSink sink = FileSink(arguments.output, arguments.writing, outputs, console);
  StagedFile& receipt_file = outputs.Stage(receipt_path);
  const Coverage coverage =
      RestoreReports(arguments.sources(), model, sink, arguments.settings, intake, console);
  if (coverage.rows == 0) FailInput("there are no reports to restore.");
  const Json receipt =
      MakeReceipt(model, coverage, arguments.settings.shuffle, Randomness::kCollected);
  if (const std::optional<std::string> warning = NoiseWarning(receipt)) console.Warn(*warning);
  receipt_file.Write(FormatJson(receipt));
  outputs.Commit();
  console.Say(fmt::format("{}Wrote {} and its receipt, {}.\n", Summarize(receipt),
                          OutputName(arguments.output), OutputName(receipt_path)));
  return 0;
}

}  // namespace

void DeclareRestore(Command& command) {
  const auto arguments = std::make_shared<RestoreArguments>();
  command.Arguments("REPORTS", arguments->reports, "Files or folders; - for standard input");
  command.Required("--model", "MODEL", arguments->model, "From `twofold fit`");
  command.Required("-o,--output", "FILE", arguments->output, "Its extension gives the format");
  command.Option("--receipt", "FILE", arguments->receipt, "Instead of OUTPUT.receipt.json");
  command.Flag("--shuffle", arguments->settings.shuffle, "Write the rows in random order");
  command.Option("--key", "FILE", arguments->key, "Draw the same rows again; see `twofold keygen`");
  arguments->Declare(command);
  AddWriting(command, arguments->writing);
  command.Example("twofold restore reports.jsonl --model model.json -o public.csv --shuffle");
  command.OnRun([arguments](Console& console) { return RunRestore(*arguments, console); });
}

}  // namespace twofold::cli
