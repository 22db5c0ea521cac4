#include "inspect/audit/audit.h"

#include <memory>

#include "base/json.h"
#include "command.h"
#include "schema/schema_io.h"
#include "shared_options.h"
#include "steps/plan/plan_io.h"

namespace twofold::cli {
namespace {

struct AuditArguments {
  std::optional<std::string> plan;
  std::optional<std::string> schema;
  Budget budget;
  Roles roles;
  bool json = false;
  bool quiet = false;
  AuditOptions options;
};

Plan PlanToAudit(const AuditArguments& arguments, const Command::Given& given) {
  if (arguments.plan.has_value() == arguments.schema.has_value()) {
    FailUsage("give either --plan, or --schema with a budget.");
  }
  if (arguments.schema) {
    CheckBudget(arguments.budget);
    Schema schema = LoadSchema(*arguments.schema);
    ApplyRoles(arguments.roles, schema);
    return MakePlan(std::move(schema), arguments.budget);
  }
  for (const char* flag : {"--epsilon", "--column-epsilon", "--method", "--split", "--keep",
                           "--drop", "--protect", "--rest"}) {
    if (given(flag)) FailUsage("{} has no effect with --plan: the plan has settled it.", flag);
  }
  return LoadPlan(*arguments.plan, Claims::kAudit);
}

}  // namespace

void DeclareAudit(Command& command) {
  const auto arguments = std::make_shared<AuditArguments>();
  command.Section("What to audit (give one)");
  command.Option("--plan", "FILE", arguments->plan, "A plan from `twofold plan`");
  command.Option("--schema", "FILE", arguments->schema, "A schema, with a budget");
  command.Section("Options");
  command.Flag("--json", arguments->json, "Print every figure as JSON");
  command.Option("--trials", "N", arguments->options.trials, "For each test; more are stricter");
  AddBudget(command, arguments->budget);
  AddRoles(command, arguments->roles);
  command.Section("Running", /*rare=*/true);
  command.Option("--threads", "N", arguments->options.threads, "How many threads to use");
  command.Flag("--quiet", arguments->quiet, "No progress");
  command.Example("twofold audit --schema people.toml --epsilon 4");
  command.OnRun([arguments, given = command.given()](Console& console) {
    console.set_quiet(arguments->quiet);
    const AuditResult audit = Audit(PlanToAudit(*arguments, given), arguments->options, console);
    console.Print(arguments->json ? FormatJson(AuditToJson(audit)) : AuditText(audit));
    return audit.failures.empty() ? 0 : 1;
  });
}

}  // namespace twofold::cli
