#include "base/text.h"
#include "output/estimates/estimates.h"
#include "steps/plan/kept_questions.h"
#include "steps/receipt/summary.h"
#include "verbs/declared.h"
#include "verbs/delivery.h"
#include "verbs/key_check.h"
#include "verbs/plan_facts.h"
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
  return {forecast, ForecastText(forecast, plan.unit())};
}

}  // namespace

void PlanVerb(const Job& job, Delivery& result) {
  CheckBudget(job.budget());
  if (!job.Has("schema")) RequireDeclared(nullptr, job);
  CheckPlanOutputs(job);
  Schema schema = SchemaToPlan(job);
  RequireDeclared(&schema, job);
  const Plan plan = MakePlan(std::move(schema), job.budget());
  if (!plan.curated()) CheckKeptQuestions(plan.schema);
  if (const auto rows = job.Count("rows")) result.figures = ForecastOf(plan, *rows);
  result.Store("plan", [&] {
    Json json = PlanToJson(plan);
    if (plan.grouped() && !job.Has("question-columns")) json[kGroupedByDefault] = true;
    return FormatJson(json);
  });
  result.summary = DescribePlan(plan);
  if (!job.Has("output")) return;
  result.closing = fmt::format("Wrote {}: plan {}, with {}.\n", result.output_name(), plan.id,
                               plan.curated() ? Counted(plan.measurements.size(), "table")
                                              : Counted(plan.questions.size(), "question"));
}

void ForecastVerb(const Job& job, Delivery& result) {
  result.figures = ForecastOf(*job.plan(), *job.Count("rows"));
}

}  // namespace twofold
