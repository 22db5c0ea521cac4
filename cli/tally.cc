#include <memory>

#include "base/json.h"
#include "base/names.h"
#include "step.h"
#include "steps/tally/tally_io.h"

namespace twofold::cli {

void DeclareTally(Command& command) {
  struct Arguments : StepArguments {
    std::string plan;
  };
  const auto arguments = std::make_shared<Arguments>();
  command.Arguments("REPORTS_OR_TALLY", arguments->reports,
                    "Files or folders; - for standard input");
  command.Required("--plan", "PLAN", arguments->plan, "The plan that they answer");
  command.Required("-o,--output", "TALLY", arguments->output, "Their sum, which may be published");
  arguments->Declare(command);
  command.Example("twofold tally monday.tally.json tuesday.jsonl --plan plan.json -o tally.json");
  command.OnRun([arguments](Console& console) {
    console.set_quiet(arguments->quiet);
    const Intake intake = arguments->intake();
    const std::shared_ptr<const Plan> plan = LoadSharedPlan(arguments->plan);
    OutputSet outputs(arguments->Inputs({arguments->plan}), arguments->force);
    StagedFile& file = outputs.Stage(arguments->output);
    const Tally tally = TallySources(arguments->sources(), plan, intake, console);
    file.Write(FormatJson(TallyToJson(tally)));
    outputs.Commit();
    console.Say(fmt::format("Wrote the tally of {} to {}.\n", Counted(tally.rows(), "report"),
                            OutputName(arguments->output)));
    return 0;
  });
}

}  // namespace twofold::cli
