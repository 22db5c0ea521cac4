#include "privacy/mechanism/strategy.h"

#include <algorithm>
#include <cmath>

#include "privacy/mechanism/accountant.h"
#include "privacy/mechanism/accounting.h"

namespace twofold {
namespace {

// These were chosen with `bench/accuracy`. None has a bearing on privacy.

/// A pair of numbers is cut so finely that a cell holds about this many σ of people.
constexpr double kSigmasInCell = 5;
/// Bins are not joined for a smaller gain than this.
constexpr double kLeastJoining = 0.75;
/// What the single columns gain, as a share of ρ, if all of them are numbers whose bins are joined.
/// Nothing else then tells of those bins.
constexpr double kJoinedSinglesShare = 0.15;

/// The σ that a pair of this plan will have, roughly. Centring takes off about a quarter.
double TypicalSigma(const Plan& plan) {
  double pairs = 0;
  double rho = 0;
  for (const Measurement& table : plan.measurements) {
    if (table.columns.size() == 1) continue;
    ++pairs;
    rho += static_cast<double>(table.noise.Rho());
  }
  return pairs > 0 ? 0.75 * std::sqrt(pairs / rho) : 0;
}

void JoinBins(const Schema& schema, double wanted, Strategy& strategy) {
  for (size_t c = 0; c < schema.columns.size(); ++c) {
    const Column& column = schema.columns[c];
    const size_t bins = column.bin_count();
    if (!column.is_protected() || wanted >= kLeastJoining * static_cast<double>(bins)) continue;
    strategy.runs[c] = EqualRuns(column, std::vector<int64_t>(column.size(), 1),
                                 static_cast<size_t>(wanted) + column.size() - bins);
  }
}

/// Shares out the pairs' part of ρ again, by the cube root of the cells that they now have. The
/// pairs of a weight count as `focus`, since every weighted figure rests on them.
void ShareAmongPairs(const Plan& plan, const Strategy& strategy, std::vector<double>& precisions) {
  const std::optional<size_t> weight = plan.schema.weight();
  const auto is_weighted = [&](const Measurement& table) {
    return weight && std::ranges::count(table.columns, *weight) > 0;
  };
  double before = 0;
  double after = 0;
  double weighted = 0;
  for (size_t t = 0; t < precisions.size(); ++t) {
    const Measurement& table = strategy.tables[t];
    if (table.columns.size() != 2) continue;
    before += precisions[t];
    after += precisions[t] *= std::cbrt(static_cast<double>(strategy.Cells(table)) /
                                        static_cast<double>(table.Cells(plan.schema)));
    if (is_weighted(table)) weighted += precisions[t];
  }
  for (size_t t = 0; t < precisions.size(); ++t) {
    const Measurement& table = strategy.tables[t];
    if (table.columns.size() != 2) continue;
    const double focus = weighted > 0 ? kFocusShare : 0;
    precisions[t] *= before * ((1 - focus) / after + (is_weighted(table) ? focus / weighted : 0));
  }
}

/// Centres the pairs, and gives each single column half of the precision that their margins had.
void CentrePairs(const Plan& plan, Strategy& strategy, std::vector<double>& precisions) {
  std::vector<double> gains(strategy.runs.size());
  double singles = 0;
  for (size_t t = 0; t < precisions.size(); ++t) {
    Measurement& table = strategy.tables[t];
    singles += table.columns.size() == 1;
    const auto cells = static_cast<long double>(strategy.Cells(table) * strategy.records);
    // The noise of a large centred table may pass the sampler's range.
    table.centred = table.columns.size() == 2 &&
                    Gaussian::Costing(precisions[t] / (16 * cells * cells)).Valid();
    for (size_t i = 0; table.centred && i < 2; ++i) {
      const size_t others = RunCount(strategy.runs[table.columns[1 - i]]);
      gains[table.columns[i]] += precisions[t] / static_cast<double>(others);
    }
  }
  const double for_joined = kJoinedSinglesShare * static_cast<double>(TablesRho(plan)) / singles;
  for (size_t t = 0; t < precisions.size(); ++t) {
    if (strategy.tables[t].columns.size() > 1) continue;
    const size_t c = strategy.tables[t].columns[0];
    precisions[t] += std::max(gains[c] / 2, JoinsBins(strategy.runs[c]) ? for_joined : 0);
  }
}

}  // namespace

std::vector<Runs> Strategy::RunsOf(const Measurement& table) const {
  if (table.columns.size() == 1) return {SingleRuns(runs[table.columns[0]].size())};
  std::vector<Runs> each;
  each.reserve(table.columns.size());
  for (const size_t c : table.columns) each.push_back(runs[c]);
  return each;
}

size_t Strategy::Cells(const Measurement& table) const {
  if (table.columns.size() == 1) return runs[table.columns[0]].size();
  size_t cells = 1;
  for (const size_t c : table.columns) cells *= RunCount(runs[c]);
  return cells;
}

double Strategy::Scale(const Measurement& table) const {
  return records * (table.centred ? static_cast<double>(Cells(table)) : 1);
}

double Strategy::Variance(const Measurement& table) const {
  return table.noise.variance() / (Scale(table) * Scale(table));
}

std::vector<int64_t> Strategy::Statistic(const Measurement& table,
                                         const std::vector<uint64_t>& counts) const {
  std::vector<int64_t> cells = Joined<int64_t>(RunsOf(table), counts);
  if (!table.centred) return cells;
  const size_t width = RunCount(runs[table.columns[1]]);
  std::vector<int64_t> rows(cells.size() / width);
  std::vector<int64_t> columns(width);
  int64_t all = 0;
  for (size_t i = 0; i < cells.size(); ++i) {
    rows[i / width] += cells[i];
    columns[i % width] += cells[i];
    all += cells[i];
  }
  for (size_t i = 0; i < cells.size(); ++i) {
    cells[i] = std::ssize(cells) * cells[i] - std::ssize(rows) * rows[i / width] -
               std::ssize(columns) * columns[i % width] + all;
  }
  return cells;
}

Strategy PlainStrategy(const Plan& plan) {
  Strategy strategy{.tables = plan.measurements, .records = plan.records.value_or(1)};
  for (Measurement& table : strategy.tables)
    table.noise.units *= uint64_t{strategy.records} * strategy.records;
  for (const Column& column : plan.schema.columns)
    strategy.runs.push_back(SingleRuns(column.coded() ? column.size() : 0));
  return strategy;
}

Strategy StrategyFor(const Plan& plan, uint64_t rows) {
  Strategy strategy = PlainStrategy(plan);
  const double sigma = TypicalSigma(plan);
  if (sigma == 0) return strategy;
  const double runs = std::sqrt(static_cast<double>(rows) / (kSigmasInCell * sigma));
  JoinBins(plan.schema, std::max(2.0, std::round(runs)), strategy);

  // One over the variance of each table's noise in people, up to a common factor.
  std::vector<double> precisions;
  precisions.reserve(strategy.tables.size());
  for (const Measurement& table : plan.measurements)
    precisions.push_back(static_cast<double>(table.noise.Rho()));
  ShareAmongPairs(plan, strategy, precisions);
  CentrePairs(plan, strategy, precisions);
  std::optional<Strategy> funded = Accountant::Fund(plan, std::move(strategy), precisions);
  return funded ? std::move(*funded) : PlainStrategy(plan);
}

}  // namespace twofold
