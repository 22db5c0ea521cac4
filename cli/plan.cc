#include <memory>

#include "base/json.h"
#include "base/names.h"
#include "output/companion/estimates.h"
#include "schema/schema_io.h"
#include "shared_options.h"
#include "step.h"
#include "steps/plan/plan_io.h"

namespace twofold::cli {
namespace {

struct PlanArguments {
  std::string schema;
  std::optional<std::string> output;
  std::optional<size_t> rows;
  bool json = false;
  bool force = false;
  bool quiet = false;
  Budget budget;
  Roles roles;
};

int RunPlan(const PlanArguments& arguments, Console& console) {
  console.set_quiet(arguments.quiet);
  CheckBudget(arguments.budget);
  if (!arguments.output && !arguments.rows) {
    FailUsage("give -o PLAN to write the plan, --rows N to forecast its errors, or both.");
  }
  if (arguments.json && !arguments.rows) FailUsage("--json has no effect without --rows.");
  if (arguments.force && !arguments.output) FailUsage("--force has no effect without -o.");
  if (arguments.rows && arguments.output == "-") {
    FailUsage("the plan and the forecast cannot both go to standard output.");
  }
  const Plan plan =
      PlanCollection(LoadSchema(arguments.schema), arguments.roles, arguments.budget, console);
  const Json forecast = arguments.rows ? Forecast(plan, *arguments.rows) : Json();
  std::string summary = DescribePlan(plan);
  if (arguments.output) {
    OutputSet outputs({arguments.schema}, arguments.force);
    outputs.Stage(*arguments.output).Write(FormatJson(PlanToJson(plan)));
    outputs.Commit();
    summary += fmt::format("Wrote {}: plan {}, with {}.\n", OutputName(*arguments.output), plan.id,
                           Counted(plan.questions.size(), "question"));
  }
  console.Say(summary);
  if (arguments.rows) console.Print(arguments.json ? FormatJson(forecast) : ForecastText(forecast));
  return 0;
}

}  // namespace

void DeclarePlan(Command& command) {
  const auto arguments = std::make_shared<PlanArguments>();
  command.Required("--schema", "FILE", arguments->schema, "The columns and their values");
  command.Option("-o,--output", "PLAN", arguments->output, "The plan, to be published");
  command.Option("--rows", "N", arguments->rows, "Forecast the errors for N people");
  command.Flag("--json", arguments->json, "Print the forecast as JSON");
  command.Flag("--force", arguments->force, "Replace an existing plan");
  AddBudget(command, arguments->budget);
  AddRoles(command, arguments->roles);
  command.Section("Running", /*rare=*/true);
  command.Flag("--quiet", arguments->quiet, "No summary");
  command.Example("twofold plan --schema people.toml --epsilon 4 -o plan.json --rows 5000");
  command.OnRun([arguments](Console& console) { return RunPlan(*arguments, console); });
}

}  // namespace twofold::cli
