#include "inspect/evaluate/evaluate.h"

#include <memory>

#include "base/json.h"
#include "command.h"
#include "input/table_file.h"
#include "inspect/evaluate/evaluate_linked.h"
#include "schema/schema_io.h"
#include "shared_options.h"
#include "verbs/linked_files.h"

namespace twofold::cli {
namespace {

struct Arguments {
  std::string original;
  std::string released;
  std::optional<std::string> schema;
  std::optional<std::string> html;
  std::optional<std::string> unit;
  Grouping grouping;
  bool json = false;
  bool force = false;
  bool quiet = false;
  ReadOptions reading;
  EvaluateOptions options;
};

Json Compare(Arguments& arguments, Console& console) {
  EvaluateOptions& options = arguments.options;
  if (IsLinkedInput(arguments.original, arguments.reading, arguments.schema, arguments.unit,
                    arguments.grouping)) {
    std::optional<LinkedSchema> schema;
    if (arguments.schema) schema = LoadLinkedSchema(*arguments.schema);
    return EvaluateLinked(OpenLinked(arguments.original, arguments.reading, console),
                          OpenLinked(arguments.released, {}, console), schema, arguments.unit,
                          options, console);
  }
  if (arguments.schema) options.schema = LoadSchema(*arguments.schema);
  const TableSource original = FileSource(arguments.original, arguments.reading, console);
  const TableSource released = FileSource(arguments.released, {}, console);
  return arguments.grouping.person
             ? EvaluateByPerson(original, released, arguments.grouping, options, console)
             : Evaluate(original, released, options, console);
}

int Run(Arguments& arguments, Console& console) {
  console.set_quiet(arguments.quiet);
  if (arguments.force && !arguments.html) FailUsage("--force has no effect without --html.");
  if (arguments.json && arguments.html == "-") {
    FailUsage("--json and --html cannot both go to standard output.");
  }
  if (arguments.original == "-" && arguments.released == "-") {
    FailUsage("only one of the tables can come from standard input.");
  }
  std::vector<std::filesystem::path> inputs = {arguments.original, arguments.released};
  if (arguments.schema) inputs.emplace_back(*arguments.schema);
  OutputSet outputs(inputs, arguments.force);
  StagedFile* page = arguments.html ? &outputs.Stage(*arguments.html, /*secret=*/true) : nullptr;

  const Json evaluation = Compare(arguments, console);
  const bool linked = evaluation.contains("links");
  if (page != nullptr) page->Write((linked ? LinkedEvaluationPage : EvaluationPage)(evaluation));
  outputs.Commit();
  if (arguments.html != "-") {
    console.Print(arguments.json ? FormatJson(evaluation)
                                 : (linked ? LinkedEvaluationText : EvaluationText)(evaluation));
  }
  return 0;
}

}  // namespace

void DeclareEvaluate(Command& command) {
  const auto arguments = std::make_shared<Arguments>();
  EvaluateOptions& options = arguments->options;
  command.Argument("ORIGINAL", arguments->original, "The raw table; reading options apply to it");
  command.Argument("RELEASED", arguments->released, "Its release");
  command.Option("--schema", "FILE", arguments->schema, "The schema of the release");
  command.Flag("--json", arguments->json, "Print every figure as JSON");
  command.Option("--html", "FILE", arguments->html, "Also write a report, which is private");
  command.Flag("--force", arguments->force, "Replace an existing report");
  command.Section("Disclosure risk");
  command.List("--quasi", options.quasi, "The columns that an attacker may know");
  command.Option("--sensitive", "COL", options.sensitive, "The column that they want to learn");
  AddRoles(command, options.roles);
  AddPeople(command, arguments->unit, arguments->grouping);
  AddReading(command, arguments->reading);
  command.Section("Running", /*rare=*/true);
  command.Option("--threads", "N", options.threads, "How many threads to use");
  command.Flag("--quiet", arguments->quiet, "No notes and no progress");
  command.Example("twofold evaluate people.csv public.csv --schema people.toml --html report.html");
  command.OnRun([arguments](Console& console) { return Run(*arguments, console); });
}

}  // namespace twofold::cli
