#include "inspect/audit/audit.h"

#include <set>

#include "verbs/delivery.h"
#include "verbs/planned_schema.h"

namespace twofold {
namespace {

Plan PlanToAudit(const Job& job) {
  if (job.Has("plan") == job.Has("schema")) {
    FailUsage("give either {}, or {} with a budget.", Option("plan"), Option("schema"));
  }
  if (job.Has("schema")) {
    CheckBudget(job.budget());
    return MakePlan(PlannedSchema(job), job.budget());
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
  const AuditResult audit = Audit(PlanToAudit(job), options, job.monitor());
  result.figures = {AuditToJson(audit), AuditText(audit)};
  result.failed = !audit.failures.empty();
}

}  // namespace twofold
