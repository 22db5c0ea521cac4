#include "base/text.h"
#include "output/companion/estimates.h"
#include "schema/schema_io.h"
#include "steps/receipt/summary.h"
#include "steps/restore/calibrate.h"
#include "verbs/job.h"
#include "verbs/planned_schema.h"

namespace twofold {
namespace {

void CheckPlanOutputs(const Job& job) {
  if (!job.Has("output") && !job.Has("rows") && !job.context().in_memory) {
    FailUsage("give -o PLAN to write the plan, {} N to forecast its errors, or both.",
              Option("rows"));
  }
  if (job.On("json") && !job.Has("rows")) {
    FailUsage("{} has no effect without {}.", Option("json"), Option("rows"));
  }
  if (job.On("force") && !job.Has("output")) {
    FailUsage("{} has no effect without -o.", Option("force"));
  }
  if (job.Has("rows") && job.Path("output") == "-") {
    FailUsage("the plan and the forecast cannot both go to standard output.");
  }
}

Figures ForecastOf(const Plan& plan, uint64_t rows) {
  const Json forecast = Forecast(plan, rows);
  return {forecast, ForecastText(forecast)};
}

}  // namespace

ReportFacts FactsOf(const Plan& plan, uint64_t rows) {
  ReportFacts facts{rows, BatchRows(plan), CalibrationRows(plan, rows)};
  for (const Column& column : plan.schema.columns) {
    if (column.role == Role::kKeep) facts.kept.push_back(column.name);
  }
  return facts;
}

std::string DescribePlan(const Plan& plan) {
  std::string kept;
  for (const auto& name : FactsOf(plan, 0).kept) kept += (kept.empty() ? "" : ", ") + Quoted(name);
  return SummarizeBudget(plan.epsilon, plan.budget.delta, Name(plan.budget.method)) +
         (plan.curated() ? "A curator's plan forecasts, and collects nothing.\n" : "") +
         (kept.empty() ? "" : fmt::format("Sent as they are, unprotected: {}.\n", kept));
}

void PlanVerb(Job& job, Result& result) {
  CheckBudget(job.budget());
  CheckPlanOutputs(job);
  Schema schema = PlannedSchema(job);
  WarnOfDomains(schema, /*drafted=*/false, job.monitor());
  const Plan plan = MakePlan(std::move(schema), job.budget());
  if (const auto rows = job.Count("rows")) result.figures = ForecastOf(plan, *rows);
  result.file = job.Store([&] { return FormatJson(PlanToJson(plan)); });
  result.summary = DescribePlan(plan);
  if (!job.Has("output")) return;
  result.closing = fmt::format("Wrote {}: plan {}, with {}.\n", job.output_name(), plan.id,
                               plan.curated() ? Counted(plan.measurements.size(), "table")
                                              : Counted(plan.questions.size(), "question"));
}

void ForecastVerb(Job& job, Result& result) {
  result.figures = ForecastOf(*job.plan(), *job.Count("rows"));
}

}  // namespace twofold
