#include "privacy/mechanism/accountant.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include "base/fail.h"
#include "privacy/mechanism/accounting.h"
#include "privacy/mechanism/records.h"
#include "privacy/mechanism/statement.h"

namespace twofold {
namespace {

constexpr double kDefaultSplit = 0.4;
constexpr double kDefaultDelta = 1e-9;

void RequireWithin(long double loss, double allowed) {
  if (loss > allowed) throw std::logic_error("the questions asked for more ε than there is");
}

/// The questions that a person answers share `epsilon` evenly.
void AddForm(const FormDesign& design, Epsilon epsilon, Plan& plan) {
  Form& form = plan.forms.emplace_back(Form{design.weight, design.ask});
  for (const ColumnSet& columns : design.questions) {
    form.questions.push_back(plan.questions.size());
    plan.questions.push_back({columns, Channel::BestSubset(Measurement{columns}.Cells(plan.schema),
                                                           Epsilon(epsilon.value() / form.ask))});
  }
}

void AddTable(ColumnSet columns, long double share, Account& account, Plan& plan) {
  // Counting a unit as several records multiplies the noise, which must stay in the sampler's
  // range.
  const uint32_t records = plan.records.value_or(1);
  if (!account.Quote(share / (records > 1 ? 2 * records * records : 1)).Valid()) {
    FailUsage(
        "the curator's part of the budget is too small to share among the tables.\nGive a larger "
        "ε, "
        "{} or {}.",
        Option("split"), Option("delta"));
  }
  plan.measurements.push_back({std::move(columns), account.Spend(share)});
}

}  // namespace

Accountant::Accountant(const Budget& budget) : budget_(budget) {
  budget_.question_columns = budget_.question_columns.value_or(kAutoColumns);
  if (Preset::Of(budget_.method).ask == Preset::Ask::kValueTwice)
    budget_.split = budget_.split.value_or(kDefaultSplit);
  if (budget_.trust == Trust::kCurator) {
    budget_.split = budget_.split.value_or(1);
    budget_.delta = budget_.delta.value_or(kDefaultDelta);
  }
}

double Accountant::report_share() const {
  return budget_.trust == Trust::kCurator ? 1 - *budget_.split : 1;
}

long double Accountant::RhoFor(double epsilon, double delta) const {
  return RhoOfEpsilon(epsilon * *budget_.split, delta);
}

double Accountant::EpsilonOf(const Column& column, size_t columns) const {
  if (budget_.epsilon) return *budget_.epsilon / static_cast<double>(columns);
  return std::min(column.epsilon.value_or(HUGE_VAL), *budget_.column_epsilon);
}

Account Accountant::ForDiscovery(long double share, size_t thresholds) const {
  if (budget_.trust != Trust::kCurator || !budget_.epsilon || !(share >= 0 && share <= 1))
    throw std::logic_error("discovery asked for more ρ than there is");
  const double half = *budget_.delta / 2;
  return Account(share * RhoFor(*budget_.epsilon, half), half, thresholds);
}

std::optional<Epsilon> Accountant::sampled_epsilon() const {
  if (Preset::Of(budget_.method).ask != Preset::Ask::kSubset || !budget_.epsilon ||
      report_share() == 0) {
    return std::nullopt;
  }
  return Epsilon(*budget_.epsilon * report_share());
}

void Accountant::AskEveryColumn(std::span<const size_t> columns, Plan& plan) const {
  for (const size_t c : columns) {
    const Column& column = plan.schema.columns[c];
    const double epsilon = EpsilonOf(column, columns.size());
    const auto size = static_cast<uint32_t>(column.size());
    const auto uniform = [&](double share) {
      return Channel::Subset(size, 1, Epsilon(epsilon * share));
    };
    long double loss = 0;
    const auto ask = [&](Channel channel, bool estimate_only = false) {
      loss += channel.Loss();
      plan.questions.push_back({{c}, std::move(channel), estimate_only});
    };
    if (!column.matrix.empty()) {
      ask(Channel::FromMatrix(column.matrix));
    } else if (plan.preset().ask == Preset::Ask::kSubset) {
      ask(Channel::BestSubset(size, Epsilon(epsilon)));
    } else if (plan.preset().ask == Preset::Ask::kValueTwice) {
      if (!plan.curated()) ask(uniform(*budget_.split), /*estimate_only=*/true);
      ask(uniform(1 - *budget_.split));
    } else {
      ask(uniform(1));
    }
    if (!plan.questions.back().channel.Valid()) {
      FailInput(AtColumn(plan.schema.source, column.name), "its budget is too small to use.");
    }
    if (budget_.column_epsilon) RequireWithin(loss, epsilon * report_share());
  }
  Form& form = plan.forms.emplace_back();
  form.ask = plan.questions.size();
  form.questions.resize(form.ask);
  std::iota(form.questions.begin(), form.questions.end(), 0);
}

void Accountant::PayForTables(std::span<const size_t> columns, const Design& design,
                              Plan& plan) const {
  const DiscoveryCost found = plan.schema.discovery.value_or(DiscoveryCost());
  const auto account_for = [&](double epsilon) {
    return Account(RhoFor(epsilon, *budget_.delta - found.delta) - found.rho);
  };
  if (budget_.column_epsilon) {
    for (const size_t c : columns) {
      Account account = account_for(EpsilonOf(plan.schema.columns[c], columns.size()));
      AddTable({c}, 1, account, plan);
    }
    return;
  }
  Account account = account_for(*budget_.epsilon);
  long double total = 0;
  for (const auto& [table, weight] : design.tables) total += weight;
  for (const auto& [table, weight] : design.tables) AddTable(table, weight / total, account, plan);
}

Plan Accountant::Fund(Schema schema, const Design& design) const {
  Plan plan{.schema = std::move(schema), .budget = budget_};
  for (const Column& column : plan.schema.columns) {
    if (column.is_protected() && column.level != RecordLevel::kUnit)
      plan.records = plan.curated() ? kRecordsOfUnit : 1;
  }
  const std::vector<size_t> columns = AskedColumns(plan.schema);
  if (design.forms.empty()) {
    AskEveryColumn(report_share() > 0 ? columns : std::vector<size_t>(), plan);
  } else {
    const std::optional<Epsilon> epsilon = sampled_epsilon();
    if (!epsilon) throw std::logic_error("this budget has no ε for sampled questions");
    for (const FormDesign& form : design.forms) AddForm(form, *epsilon, plan);
  }
  if (budget_.epsilon) RequireWithin(ReportLoss(plan), *budget_.epsilon * report_share());
  if (plan.curated()) PayForTables(columns, design, plan);
  plan.epsilon = StatedEpsilon(
      plan, budget_.epsilon ? *budget_.epsilon
                            : *budget_.column_epsilon * static_cast<double>(columns.size()));
  return plan;
}

std::optional<Strategy> Accountant::Fund(const Plan& plan, Strategy strategy,
                                         std::span<const double> precisions) {
  // The cost is in proportion to this factor, but for the rounding of the noise.
  const long double allowed = TablesRho(plan);
  long double factor = 1;
  for (int round = 0; round < 32; ++round) {
    for (size_t t = 0; t < strategy.tables.size(); ++t) {
      Measurement& table = strategy.tables[t];
      const double scale = strategy.Scale(table);
      table.noise = Gaussian::Costing(factor * precisions[t] / (scale * scale));
      if (!table.noise.Valid()) return std::nullopt;
    }
    const long double rho = StrategyRho(plan.schema, strategy);
    if (round > 0 && rho <= allowed) return strategy;
    factor *= allowed / rho * (1 - 1e-5L * std::exp2(static_cast<long double>(round) / 2));
  }
  return std::nullopt;
}

std::vector<size_t> AskedColumns(const Schema& schema) {
  std::vector<size_t> asked;
  for (size_t c = 0; c < schema.columns.size(); ++c) {
    const Column& column = schema.columns[c];
    if (column.is_protected() && column.size() > 1 && column.level != RecordLevel::kStep)
      asked.push_back(c);
  }
  return asked;
}

}  // namespace twofold
