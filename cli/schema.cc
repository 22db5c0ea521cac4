#include <memory>

#include "base/fail.h"
#include "base/pipeline.h"
#include "command.h"
#include "input/table_file.h"
#include "inspect/draft/draft.h"
#include "inspect/draft/draft_linked.h"
#include "shared_options.h"
#include "verbs/linked_files.h"

namespace twofold::cli {
namespace {

struct Arguments {
  std::string input;
  std::optional<std::string> output;
  std::optional<std::string> unit;
  Roles roles;
  ReadOptions reading;
  std::optional<size_t> threads;
  bool force = false;
  bool quiet = false;
};

std::string DraftText(const Arguments& arguments, Console& console) {
  const size_t threads = ThreadCount(arguments.threads);
  if (IsLinkedInput(arguments.input, arguments.reading, {}, arguments.unit, {})) {
    return DraftLinkedSchema(OpenLinked(arguments.input, arguments.reading, console),
                             arguments.unit, arguments.roles, threads, console);
  }
  const TableSource source = FileSource(arguments.input, arguments.reading, console);
  Draft draft = DraftSchema(source, arguments.roles, threads, console);
  draft.schema.header = arguments.reading.header.value_or(true);
  return RenderDraft(draft);
}

int Run(const Arguments& arguments, Console& console) {
  console.set_quiet(arguments.quiet);
  if (arguments.force && !arguments.output) FailUsage("--force goes with -o.");
  OutputSet outputs({arguments.input}, arguments.force);
  StagedFile& file = outputs.Stage(arguments.output.value_or("-"));
  file.Write(DraftText(arguments, console));
  outputs.Commit();
  if (arguments.output.value_or("-") != "-") {
    console.Say(fmt::format("Wrote {}. It was read from the data: review it before you use it.\n",
                            *arguments.output));
  }
  return 0;
}

}  // namespace

void DeclareSchema(Command& command) {
  const auto arguments = std::make_shared<Arguments>();
  command.Argument("INPUT", arguments->input, "A table, - for standard input, or linked tables");
  command.Option("-o,--output", "FILE", arguments->output, "Instead of standard output");
  AddUnit(command, arguments->unit);
  command.Option("--threads", "N", arguments->threads, "All cores by default");
  command.Flag("--force", arguments->force, "Replace an existing file");
  command.Flag("--quiet", arguments->quiet, "Print only warnings and errors");
  AddRoles(command, arguments->roles);
  AddReading(command, arguments->reading);
  command.Example("twofold schema examples/people.csv -o people.toml");
  command.OnRun([arguments](Console& console) { return Run(*arguments, console); });
}

}  // namespace twofold::cli
