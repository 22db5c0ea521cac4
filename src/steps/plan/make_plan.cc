#include "steps/plan/make_plan.h"

#include <algorithm>
#include <numeric>

#include "base/fail.h"
#include "base/names.h"
#include "privacy/mechanism/accounting.h"
#include "steps/plan/plan_io.h"
#include "steps/plan/sampled_questions.h"

namespace twofold {
namespace {

constexpr double kLeastEpsilon = 0.01;
constexpr double kMostEpsilon = 1000;
constexpr double kDefaultSplit = 0.4;
constexpr double kLeastSplit = 0.001;

/// Refuses what the schema asks for and the budget cannot give.
void CheckColumn(const Schema& schema, const Column& column, const Budget& budget) {
  if (!column.epsilon && column.matrix.empty()) return;
  const std::string where = fmt::format("{}, column \"{}\"", schema.source, column.name);
  const char* key = column.matrix.empty() ? "epsilon" : "matrix";
  if (!budget.column_epsilon)
    FailUsage("{}: its own `{}` needs {}.", where, key, Option("column-epsilon"));
  if (column.epsilon > budget.column_epsilon) {
    FailInput("{}: its `epsilon` of {} is above {}.", where, *column.epsilon,
              Option("column-epsilon"));
  }
  if (column.matrix.empty()) return;
  if (Preset::Of(budget.method).ask != Preset::Ask::kValue) {
    FailUsage("{}: a `matrix` serves {} uniform and invariant, not {}.", where, Option("method"),
              Name(budget.method));
  }
  const Channel channel = Channel::FromMatrix(column.matrix);
  if (!channel.Valid()) FailInput("{}: its `matrix` is not invertible.", where);
  const double allowed = column.epsilon.value_or(*budget.column_epsilon);
  if (channel.Loss() > allowed) {
    FailInput("{}: its `matrix` spends ε = {}, above the column's budget of {}.", where,
              RoundUp(channel.Loss()), allowed);
  }
}

void AddColumnQuestions(size_t c, double epsilon, Plan& plan) {
  const Column& column = plan.schema.columns[c];
  const auto size = static_cast<uint32_t>(column.size());
  const auto uniform = [&](double share) {
    return Channel::Subset(size, 1, Epsilon(epsilon * share));
  };
  if (!column.matrix.empty()) {
    plan.questions.push_back({{c}, Channel::FromMatrix(column.matrix)});
  } else if (plan.preset().ask == Preset::Ask::kSubset) {
    plan.questions.push_back({{c}, Channel::BestSubset(size, Epsilon(epsilon))});
  } else if (plan.preset().ask == Preset::Ask::kValueTwice) {
    plan.questions.push_back({{c}, uniform(*plan.budget.split), /*estimate_only=*/true});
    plan.questions.push_back({{c}, uniform(1 - *plan.budget.split)});
  } else {
    plan.questions.push_back({{c}, uniform(1)});
  }
  if (!plan.questions.back().channel.Valid()) {
    FailInput("{}, column \"{}\": its budget is too small to use.", plan.schema.source,
              column.name);
  }
}

}  // namespace

void CheckBudget(const Budget& budget) {
  if (budget.epsilon.has_value() == budget.column_epsilon.has_value()) {
    FailUsage(
        "give one budget: {} for a whole person, or {} for each protected column.\nThere is no "
        "default, because the choice is a promise to the people in the table.",
        Option("epsilon"), Option("column-epsilon"));
  }
  const double epsilon = budget.epsilon ? *budget.epsilon : *budget.column_epsilon;
  if (!(epsilon >= kLeastEpsilon && epsilon <= kMostEpsilon)) {
    FailUsage("{} must be from {} to {}.",
              budget.epsilon ? Option("epsilon") : Option("column-epsilon"), kLeastEpsilon,
              kMostEpsilon);
  }
  if (!budget.split) return;
  if (Preset::Of(budget.method).ask != Preset::Ask::kValueTwice) {
    FailUsage("{} needs {} secondary.", Option("split"), Option("method"));
  }
  if (!(*budget.split >= kLeastSplit && *budget.split <= 1 - kLeastSplit)) {
    FailUsage("{} must be from {} to {}.", Option("split"), kLeastSplit, 1 - kLeastSplit);
  }
}

Plan MakePlan(Schema schema, const Budget& budget) {
  CheckBudget(budget);
  Plan plan{.schema = std::move(schema), .budget = budget};
  const Preset& preset = plan.preset();
  if (preset.ask == Preset::Ask::kValueTwice && !budget.split) plan.budget.split = kDefaultSplit;
  if (preset.restore == Preset::Restore::kReport && !plan.schema.forbid.empty()) {
    FailUsage(
        "{} has [[forbid]] rules, which {} uniform cannot meet: it publishes the reports as they "
        "are.\nChoose another method, or remove the rules.",
        plan.schema.source, Option("method"));
  }
  std::vector<size_t> asked;
  for (size_t c = 0; c < plan.schema.columns.size(); ++c) {
    const Column& column = plan.schema.columns[c];
    if (!column.is_protected()) continue;
    CheckColumn(plan.schema, column, budget);
    if (column.size() > 1) asked.push_back(c);
  }

  const auto count = static_cast<double>(asked.size());
  if (preset.ask == Preset::Ask::kSubset && budget.epsilon && !asked.empty()) {
    AddSampledQuestions(asked, Epsilon(*budget.epsilon), plan);
  } else {
    for (const size_t c : asked) {
      const double share = budget.epsilon ? *budget.epsilon / count : *budget.column_epsilon;
      AddColumnQuestions(c, plan.schema.columns[c].epsilon.value_or(share), plan);
    }
    Form& form = plan.forms.emplace_back();
    form.ask = plan.questions.size();
    form.questions.resize(form.ask);
    std::iota(form.questions.begin(), form.questions.end(), 0);
  }

  const long double loss = PersonLoss(plan);
  const double allowed = budget.epsilon ? *budget.epsilon : *budget.column_epsilon * count;
  plan.epsilon = loss <= allowed ? std::min(RoundUp(loss), allowed) : RoundUp(loss);
  plan.id = PlanId(plan);
  return plan;
}

}  // namespace twofold
