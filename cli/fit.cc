#include <memory>

#include "base/json.h"
#include "base/names.h"
#include "step.h"
#include "steps/fit/model_io.h"

namespace twofold::cli {

void DeclareFit(Command& command) {
  struct Arguments : StepArguments {
    std::string plan;
    std::optional<std::string> tally;
  };
  const auto arguments = std::make_shared<Arguments>();
  command.Arguments("REPORTS", arguments->reports, "Files or folders; - for standard input");
  command.Required("--plan", "PLAN", arguments->plan, "The plan that they answer");
  command.Required("-o,--output", "MODEL", arguments->output, "The model, which may be published");
  command.Option("--tally", "TALLY", arguments->tally,
                 "Fit this tally; REPORTS may then be a random sample");
  arguments->Declare(command);
  command.Example("twofold fit reports.jsonl --plan plan.json -o model.json");
  command.OnRun([arguments](Console& console) {
    console.set_quiet(arguments->quiet);
    const Intake intake = arguments->intake();
    const std::shared_ptr<const Plan> plan = LoadSharedPlan(arguments->plan);
    std::optional<Tally> tally;
    if (arguments->tally) tally = LoadTally(*arguments->tally);
    OutputSet outputs(arguments->Inputs({arguments->plan, arguments->tally}), arguments->force);
    StagedFile& file = outputs.Stage(arguments->output);
    const Model model =
        FitReports(arguments->sources(), plan, tally ? &*tally : nullptr, intake, console);
    file.Write(FormatJson(ModelToJson(model)));
    outputs.Commit();
    console.Say(fmt::format("Wrote the model of {} to {}.\n", Counted(model.rows, "report"),
                            OutputName(arguments->output)));
    return 0;
  });
}

}  // namespace twofold::cli
