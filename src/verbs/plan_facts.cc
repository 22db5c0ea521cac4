#include "verbs/plan_facts.h"

#include "base/fail.h"
#include "base/names.h"
#include "base/text.h"
#include "steps/receipt/summary.h"
#include "steps/restore/regress.h"

namespace twofold {

ReportFacts FactsOf(const Plan& plan, uint64_t rows) {
  ReportFacts facts{rows, BatchRows(plan), RegressionRows(plan)};
  for (const Column& column : plan.schema.columns) {
    if (column.role == Role::kKeep) facts.kept.push_back(column.name);
  }
  return facts;
}

std::string DescribePlan(const Plan& plan) {
  std::string kept;
  for (const auto& name : FactsOf(plan, 0).kept) kept += (kept.empty() ? "" : ", ") + Quoted(name);
  return SummarizeBudget(plan.epsilon, plan.budget.delta, Name(plan.budget.method), plan.unit()) +
         (plan.curated() ? "A curator's plan forecasts, and collects nothing.\n" : "") +
         (kept.empty() ? "" : fmt::format("Sent as they are, unprotected: {}.\n", kept));
}

}  // namespace twofold
