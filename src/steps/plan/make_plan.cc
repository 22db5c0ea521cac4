#include "steps/plan/make_plan.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>
#include <tuple>

#include "base/fail.h"
#include "base/names.h"
#include "base/text.h"
#include "privacy/mechanism/accounting.h"
#include "privacy/mechanism/records.h"
#include "schema/structure.h"
#include "steps/plan/focus.h"
#include "steps/plan/measurements.h"
#include "steps/plan/plan_io.h"
#include "steps/plan/sampled_questions.h"

namespace twofold {
namespace {

constexpr double kDefaultSplit = 0.4;
constexpr double kLeastSplit = 0.001;
constexpr double kDefaultDelta = 1e-9;
constexpr double kLeastDelta = 1e-30;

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
    if (!plan.curated())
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

void AddQuestions(const std::vector<size_t>& asked, Plan& plan) {
  const Budget& budget = plan.budget;
  if (plan.preset().ask == Preset::Ask::kSubset && budget.epsilon && !asked.empty()) {
    const double share = plan.curated() ? 1 - *budget.split : 1;
    if (share > 0) return AddSampledQuestions(asked, Epsilon(*budget.epsilon * share), plan);
  } else {
    for (const size_t c : asked) {
      const double share = budget.epsilon ? *budget.epsilon / static_cast<double>(asked.size())
                                          : *budget.column_epsilon;
      AddColumnQuestions(c, plan.schema.columns[c].epsilon.value_or(share), plan);
    }
  }
  Form& form = plan.forms.emplace_back();
  form.ask = plan.questions.size();
  form.questions.resize(form.ask);
  std::iota(form.questions.begin(), form.questions.end(), 0);
}

void AddTables(const std::vector<size_t>& asked, Plan& plan) {
  const Budget& budget = plan.budget;
  const DiscoveryCost found = plan.schema.discovery.value_or(DiscoveryCost());
  const auto rho_of = [&](double epsilon) {
    return RhoOfEpsilon(epsilon * *budget.split, *budget.delta - found.delta) - found.rho;
  };
  if (budget.epsilon) return AddMeasurements(rho_of(*budget.epsilon), plan);
  for (const size_t c : asked) {
    AddMeasurement(c, rho_of(plan.schema.columns[c].epsilon.value_or(*budget.column_epsilon)),
                   plan);
  }
}

/// A curator's noise is rounded more coarsely than a report's, so its loss falls a little short of
/// the budget. Five digits, rounded up, then state the budget itself.
double StatedLoss(const Plan& plan) {
  const long double loss = PersonLoss(plan);
  if (!plan.curated() || loss == 0) return RoundUp(loss);
  const long double scale = std::pow(10.0L, 4 - std::floor(std::log10(loss)));
  return static_cast<double>(std::ceil(loss * (1 + 1e-14L) * scale) / scale);
}

void CheckCurator(const Budget& budget) {
  const Preset& preset = Preset::Of(budget.method);
  if (preset.ask == Preset::Ask::kValue) {
    FailUsage(
        "{} {} takes all that it knows from each person's report, so a curator has nothing "
        "to count.\nWith a curator, choose joint or secondary.",
        Option("method"), Name(budget.method));
  }
  if (preset.mixture() && budget.column_epsilon) {
    FailUsage(
        "{} cannot cover a curator's tables of several columns.\nGive {}, for a whole person.",
        Option("column-epsilon"), Option("epsilon"));
  }
  if (budget.delta && !(*budget.delta >= kLeastDelta && *budget.delta < 1)) {
    FailUsage("{} must be at least {} and below 1, and far below one over the number of people.",
              Option("delta"), kLeastDelta);
  }
}

Budget WithDefaults(Budget budget) {
  budget.question_columns = budget.question_columns.value_or(kAutoColumns);
  if (Preset::Of(budget.method).ask == Preset::Ask::kValueTwice)
    budget.split = budget.split.value_or(kDefaultSplit);
  if (budget.trust == Trust::kCurator) {
    budget.split = budget.split.value_or(1);
    budget.delta = budget.delta.value_or(kDefaultDelta);
  }
  return budget;
}

}  // namespace

std::pair<long double, double> BudgetOfDiscovery(const Budget& budget) {
  const Budget full = WithDefaults(budget);
  const double half = full.delta.value() / 2;
  return {RhoOfEpsilon(full.epsilon.value() * *full.split, half), half};
}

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
  const bool curated = budget.trust == Trust::kCurator;
  if (curated) CheckCurator(budget);
  if (budget.delta && !curated)
    FailUsage("{} needs {} curator: the local guarantee has no δ.", Option("delta"),
              Option("trust"));
  const bool twice = Preset::Of(budget.method).ask == Preset::Ask::kValueTwice;
  if (!budget.split || (curated && !twice && *budget.split == 1)) return;
  if (!twice && !curated)
    FailUsage("{} needs {} secondary, or {} curator.", Option("split"), Option("method"),
              Option("trust"));
  if (!(*budget.split >= kLeastSplit && *budget.split <= 1 - kLeastSplit)) {
    FailUsage("{} must be from {} to {}{}.", Option("split"), kLeastSplit, 1 - kLeastSplit,
              twice ? "" : ", or 1");
  }
}

void RequireDescribed(const Schema& schema) {
  const auto open = std::ranges::find_if(schema.columns, &Column::open);
  if (open != schema.columns.end()) {
    FailUsage(
        "{}, column {}: a protected column needs `values`, or a `type` and `bins`.\nAdd them, or "
        "set its `role`. Only `release` with {} curator can find them privately.",
        schema.source, Quoted(open->name), Option("trust"));
  }
  if (schema.rest.value_or(Role::kDrop) == Role::kDrop) return;
  FailUsage(
      "{}: a plan is made without the table, so it cannot {} columns that it does not know.\nList "
      "them, and set `rest = \"drop\"`.",
      schema.source, Name(*schema.rest));
}

Plan MakePlan(Schema schema, const Budget& budget) {
  CheckBudget(budget);
  RequireDescribed(schema);
  if (schema.unit || !schema.row_rules.empty())
    FailUsage("{}: it describes units of several rows, and here each row must be a person.",
              schema.source);
  // A stored schema of format 1 opens with such rules, but nothing can be released under it.
  if (const auto problem = schema.format == 1 ? FindContradiction(schema) : std::nullopt)
    FailInput("{}: {}", schema.source, *problem);
  Plan plan{.schema = std::move(schema), .budget = WithDefaults(budget)};
  const Preset& preset = plan.preset();
  if (const std::optional<DiscoveryCost>& found = plan.schema.discovery;
      found && !(plan.curated() && budget.epsilon && found->delta < *plan.budget.delta)) {
    FailUsage("{}: its `discovery` belongs to a curator's release with another budget.\nRemove it.",
              plan.schema.source);
  }
  if (preset.restore == Preset::Restore::kReport &&
      (!plan.schema.forbid.empty() || !plan.schema.comparing.empty())) {
    FailUsage(
        "{} has [[forbid]] rules or skip patterns, which {} uniform cannot meet: it publishes the "
        "reports as they are.\nChoose another method, or remove the rules.",
        plan.schema.source, Option("method"));
  }

  std::vector<size_t> asked;
  for (size_t c = 0; c < plan.schema.columns.size(); ++c) {
    const Column& column = plan.schema.columns[c];
    if (!column.is_protected()) continue;
    CheckColumn(plan.schema, column, budget);
    if (column.size() > 1 && column.level != RecordLevel::kStep) asked.push_back(c);
    if (column.level != RecordLevel::kUnit) plan.records = plan.curated() ? kRecordsOfUnit : 1;
  }
  // A mistake in `focus` is named also where the budget has no use for it.
  std::ignore = FocusColumns(plan.schema);
  AddQuestions(asked, plan);
  if (plan.curated()) AddTables(asked, plan);

  const double allowed =
      budget.epsilon ? *budget.epsilon : *budget.column_epsilon * static_cast<double>(asked.size());
  plan.epsilon =
      PersonLoss(plan) <= allowed ? std::min(StatedLoss(plan), allowed) : StatedLoss(plan);
  // What discovery spends depends on what it finds, so the guarantee is that of the whole budget.
  if (plan.schema.discovery) plan.epsilon = std::max(plan.epsilon, allowed);
  plan.id = PlanId(plan);
  return plan;
}

size_t ParseQuestionColumns(std::string_view text) {
  if (text == "auto") return kAutoColumns;
  size_t most = 0;
  const char* end = std::to_address(text.end());
  if (std::from_chars(std::to_address(text.begin()), end, most).ptr != end || most == 0) {
    FailUsage("{} takes auto or a whole number from 1, not \"{}\".", Option("question-columns"),
              text);
  }
  return std::min(most, kAutoColumns);
}

}  // namespace twofold
