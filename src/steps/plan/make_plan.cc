#include "steps/plan/make_plan.h"

#include <algorithm>
#include <charconv>
#include <tuple>

#include "base/fail.h"
#include "base/names.h"
#include "base/text.h"
#include "privacy/mechanism/accountant.h"
#include "privacy/mechanism/accounting.h"
#include "schema/structure.h"
#include "steps/plan/focus.h"
#include "steps/plan/measurements.h"
#include "steps/plan/plan_io.h"
#include "steps/plan/sampled_questions.h"

namespace twofold {
namespace {

constexpr double kLeastSplit = 0.001;
constexpr double kLeastDelta = 1e-30;

/// Refuses what the schema asks for and the budget cannot give.
void CheckColumn(const Schema& schema, const Column& column, const Budget& budget) {
  if (!column.epsilon && column.matrix.empty()) return;
  const Place where = AtColumn(schema.source, column.name);
  const char* key = column.matrix.empty() ? "epsilon" : "matrix";
  if (!budget.column_epsilon)
    FailUsage(where, "its own `{}` needs {}.", key, Option("column-epsilon"));
  if (column.epsilon > budget.column_epsilon) {
    FailInput(where, "its `epsilon` of {} is above {}.", *column.epsilon, Option("column-epsilon"));
  }
  if (column.matrix.empty()) return;
  if (Preset::Of(budget.method).ask != Preset::Ask::kValue) {
    FailUsage(where, "a `matrix` serves {} uniform and invariant, not {}.", Option("method"),
              Name(budget.method));
  }
  const Channel channel = Channel::FromMatrix(column.matrix);
  if (!channel.Valid()) FailInput(where, "its `matrix` is not invertible.");
  const double allowed = column.epsilon.value_or(*budget.column_epsilon);
  if (channel.Loss() > allowed) {
    FailInput(where, "its `matrix` spends ε = {}, above the column's budget of {}.",
              RoundUp(channel.Loss()), allowed);
  }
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
    FailUsage(AtColumn(schema.source, open->name),
              "a protected column needs `values`, or a `type` and `bins`.\nAdd them, or "
              "set its `role`.\nOnly {} with {} curator can find them privately.",
              Command("release"), Option("trust"));
  }
  if (schema.rest.value_or(Role::kDrop) == Role::kDrop) return;
  FailUsage(
      In(schema.source),
      "a plan is made without the table, so it cannot {} columns that it does not know.\nList "
      "them, and set `rest = \"drop\"`.",
      Name(*schema.rest));
}

Plan MakePlan(Schema schema, const Budget& budget) {
  CheckBudget(budget);
  RequireDescribed(schema);
  if (schema.unit || !schema.row_rules.empty())
    FailUsage(In(schema.source),
              "it describes units of several rows, and here each row must be a person.");
  // A stored schema of format 1 opens with such rules, but nothing can be released under it.
  if (const auto problem = schema.format == 1 ? FindContradiction(schema) : std::nullopt)
    FailInput(In(schema.source), "{}", *problem);
  const Accountant accountant(budget);
  const Preset& preset = Preset::Of(budget.method);
  const bool curated = budget.trust == Trust::kCurator;
  if (const std::optional<DiscoveryCost>& found = schema.discovery;
      found && !(curated && budget.epsilon && found->delta < *accountant.budget().delta)) {
    FailUsage(In(schema.source),
              "its `discovery` belongs to a curator's release with another budget.\nRemove it.");
  }
  if (preset.restore == Preset::Restore::kReport &&
      (!schema.forbid.empty() || !schema.comparing.empty())) {
    FailUsage(
        "{} has [[forbid]] rules or skip patterns, which {} uniform cannot meet: it publishes the "
        "reports as they are.\nChoose another method, or remove the rules.",
        schema.source, Option("method"));
  }
  for (const Column& column : schema.columns) {
    if (column.is_protected()) CheckColumn(schema, column, budget);
  }
  // This reports a mistake in `focus` even if the method does not use it.
  std::ignore = FocusColumns(schema);

  Design design;
  if (const std::optional<Epsilon> epsilon = accountant.sampled_epsilon())
    design.forms = SampledForms(schema, accountant.budget(), *epsilon);
  if (curated && budget.epsilon) design.tables = TablesToMeasure(schema, preset.mixture());
  Plan plan = accountant.Fund(std::move(schema), design);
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
