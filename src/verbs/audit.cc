#include "inspect/audit/audit.h"

#include <algorithm>
#include <set>

#include "boundary/discovery/discover.h"
#include "verbs/delivery.h"
#include "verbs/planned_schema.h"

namespace twofold {
namespace {

/// What a curator would find depends on a table, so each column that is left to discovery is
/// audited with two invented values, after the costliest discovery that there can be.
Schema AsIfDiscovered(Schema schema, const Budget& budget) {
  if (budget.trust != Trust::kCurator || !budget.epsilon) return schema;
  if (schema.rest == Role::kProtect) {
    schema.columns.push_back({.name = "(the rest)", .open = true});
    schema.rest.reset();
  }
  const size_t open = std::ranges::count_if(schema.columns, &Column::open);
  if (open == 0) return schema;
  const Account most =
      DiscoveryAccount(budget, open, std::ranges::count_if(schema.columns, &Column::is_protected));
  schema.discovery = {static_cast<double>(most.rho()), most.delta()};
  for (Column& column : schema.columns) {
    if (column.open) column = {.name = column.name, .values = {"a", "b"}};
  }
  return schema;
}

Plan PlanToAudit(const Job& job) {
  if (!job.Has("plan") && !job.Has("schema") && job.budget().trust == Trust::kCurator) {
    CheckBudget(job.budget());
    return MakePlan(AsIfDiscovered({.rest = Role::kProtect}, job.budget()), job.budget());
  }
  if (job.Has("plan") == job.Has("schema")) {
    FailUsage("give either {}, or {} with a budget.", Option("plan"), Option("schema"));
  }
  if (job.Has("schema")) {
    CheckBudget(job.budget());
    return MakePlan(AsIfDiscovered(SchemaToPlan(job), job.budget()), job.budget());
  }
  const std::set<std::string_view> with_plan = {"plan", "json", "trials", "threads", "quiet"};
  for (const OptionRow* row : job.verb().rows()) {
    if (!job.Has(row->name) || with_plan.contains(row->name)) continue;
    FailUsage("{} has no effect with {}: the plan has settled it.", Option(row->name),
              Option("plan"));
  }
  return *job.plan(Claims::kAudit);
}

}  // namespace

void AuditVerb(const Job& job, Delivery& result) {
  const AuditOptions options{.trials = job.Count("trials"), .threads = job.Count("threads")};
  const Plan plan = PlanToAudit(job);
  const AuditResult audit = Audit(plan, options, job.monitor());
  result.figures = {AuditToJson(audit), AuditText(audit, plan.unit())};
  result.failed = !audit.failures.empty();
}

}  // namespace twofold
