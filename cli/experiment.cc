#include "inspect/experiment/experiment.h"

#include <memory>

#include "base/fail.h"
#include "command.h"
#include "input/table_file.h"
#include "schema/schema_io.h"
#include "shared_options.h"

namespace twofold::cli {
namespace {

struct ExperimentArguments {
  std::string input;
  std::string output;
  std::optional<std::string> schema;
  bool force = false;
  bool quiet = false;
  ReadOptions reading;
  ExperimentOptions options;
};

int WriteExperiment(ExperimentArguments& arguments, Console& console) {
  namespace fs = std::filesystem;
  console.set_quiet(arguments.quiet);
  std::vector<fs::path> inputs = {arguments.input};
  if (arguments.schema) {
    inputs.emplace_back(*arguments.schema);
    arguments.options.schema = LoadSchema(*arguments.schema);
  }
  OutputSet outputs(inputs, arguments.force);
  const fs::path folder = arguments.output;
  // Two files may join a folder that exists, whatever else it holds.
  std::error_code absent;
  if (folder == "-" || !fs::is_directory(folder, absent)) outputs.StageFolder(folder);
  const fs::path results_path = folder / "results.csv";
  const fs::path figure_path = folder / "figure1.svg";
  StagedFile& results = outputs.Stage(results_path);
  StagedFile& figure = outputs.Stage(figure_path);

  const Experiment experiment = RunExperiment(
      FileSource(arguments.input, arguments.reading, console), arguments.options, console);
  results.Write(ResultsCsv(experiment));
  figure.Write(ExperimentFigure(experiment));
  outputs.Commit();
  console.Print(ExperimentText(experiment));
  console.Say(fmt::format("Wrote {} and {}.\n", figure_path.string(), results_path.string()));
  return 0;
}

}  // namespace

void DeclareExperiment(Command& command) {
  const auto arguments = std::make_shared<ExperimentArguments>();
  ExperimentOptions& options = arguments->options;
  command.Argument("INPUT", arguments->input, "The table of people; - for standard input");
  command.Required("-o,--output", "DIR", arguments->output, "For figure1.svg and results.csv");
  command.Option("--schema", "FILE", arguments->schema, "The columns and their values");
  command.Option("--runs", "N", options.runs, "For each method and size (10)");
  command.Flag("--force", arguments->force, "Replace existing results");
  AddRoles(command, options.roles);
  AddReading(command, arguments->reading);
  command.Section("Running", /*rare=*/true);
  command.Option("--threads", "N", options.threads, "How many threads to use");
  command.Flag("--quiet", arguments->quiet, "No notes and no progress");
  command.Example("twofold experiment people.csv -o experiment --schema people.toml");
  command.OnRun([arguments](Console& console) { return WriteExperiment(*arguments, console); });
}

}  // namespace twofold::cli
