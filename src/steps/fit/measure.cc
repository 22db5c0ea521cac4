#include "steps/fit/measure.h"

#include <algorithm>
#include <cmath>

#include "steps/fit/choose_tables.h"
#include "steps/fit/tuning.h"
#include "steps/tally/margins.h"

namespace twofold {
namespace {

/// Adds an estimate to a cell that holds sums.
void AddEstimate(double estimate, double weight, size_t cell, Moments::Table& table) {
  table.targets[cell] += weight * estimate;
  table.weights[cell] += weight;
}

/// Makes each pair one table of joint shares, with the variance that it has among these very
/// people. The weights of reports also count the differences between people, as for a population.
PooledTables JointTables(const Tally& tally, const std::vector<PosteriorShares>& shares) {
  TablePool reported(tally, shares);
  reported.AddReports(tally.Total(), kAutoColumns);
  reported.Finish();
  TablePool pool(tally, shares);
  for (const auto& [key, table] : reported.tables()) {
    Moments::Table& joint = pool.TableOf({key.columns});
    for (size_t i = 0; i < table.weights.size(); ++i)
      AddEstimate(table.targets[i] + (key.joint ? 0 : table.apart[i]), table.weights[i], i, joint);
  }
  const auto rows = static_cast<double>(tally.rows());
  for (auto& [key, table] : pool.tables()) {
    const size_t width = table.variables[1].size;
    for (size_t i = 0; i < table.weights.size(); ++i) {
      if (table.weights[i] == 0) continue;
      const double a = shares[key.columns[0]].means[i / width];
      const double b = shares[key.columns[1]].means[i % width];
      const double among_people = a * (1 - a) * b * (1 - b) / rows;
      const double gain = 1 / std::max(1 - among_people * table.weights[i], 1e-4);
      table.targets[i] *= gain;
      table.weights[i] *= gain;
    }
  }
  pool.AddCounted();
  pool.Finish();
  return std::move(pool.tables());
}

MeasuredTable AsMeasured(const Tally& tally, const TableKey& key, const Moments::Table& table) {
  MeasuredTable measured{.columns = key.columns, .shares = table.targets};
  for (const Moments::Variable& one : table.variables)
    measured.runs.push_back(key.in_runs ? tally.tables.strategy.runs[one.column]
                                        : SingleRuns(one.size));
  for (const double weight : table.weights) measured.variances.push_back(1 / weight);
  return measured;
}

}  // namespace

Moments::Table& TablePool::TableOf(const TableKey& key) {
  const auto [entry, added] = tables_.try_emplace(key);
  Moments::Table& table = entry->second;
  if (!added) return table;
  table.joint = key.joint;
  table.apart = {1};
  for (const size_t c : key.columns) {
    const std::vector<double> shares =
        key.in_runs ? Joined<double>({&tally_.tables.strategy.runs[c], 1}, shares_[c].means)
                    : shares_[c].means;
    table.variables.push_back({.column = c, .size = shares.size()});
    for (const double before : std::exchange(table.apart, {})) {
      for (const double share : shares) table.apart.push_back(before * share);
    }
  }
  table.targets.resize(table.apart.size());
  table.weights.resize(table.apart.size());
  return table;
}

void TablePool::AddReports(const Counts& counts, size_t most_columns) {
  const std::vector<Question>& questions = tally_.plan->questions;
  for (size_t q = 0; q < questions.size(); ++q) {
    if (questions[q].columns.size() > most_columns) continue;
    for (const size_t a : questions[q].columns) {
      for (const size_t b : questions[q].columns) {
        if (a < b) AddQuestion(counts, q, {a, b});
      }
    }
  }
  for (size_t x = 0; x < tally_.crossings.size(); ++x)
    AddCrossing(tally_.crossings[x], counts.together[x]);
}

void TablePool::AddQuestion(const Counts& counts, size_t q, std::array<size_t, 2> columns) {
  Moments::Table& pair = TableOf({{columns[0], columns[1]}});
  double people = 0;
  const std::vector<double> joint = UnbiasQuestion(*tally_.plan, counts, q, columns, people);
  const Noise noise = NoiseOf(tally_.plan->questions[q].channel, joint.size());
  for (size_t i = 0; i < joint.size() && people > 0; ++i)
    AddEstimate(joint[i], people / (noise.Total(pair.apart[i]) + 1 / people), i, pair);
}

void TablePool::AddCrossing(const Crossing& crossing, const std::vector<uint64_t>& together) {
  const Plan& plan = *tally_.plan;
  const auto [low, high] = std::minmax(crossing.first.column, crossing.second.column);
  Moments::Table& pair = TableOf({{low, high}, /*joint=*/false});
  const CrossedShares crossed = UnbiasCrossing(plan, crossing, together);
  const Noise first = NoiseOf(plan, crossing.first);
  const Noise second = NoiseOf(plan, crossing.second);
  for (size_t i = 0; i < together.size() && crossed.people > 1; ++i) {
    const size_t a = i / crossed.second.size();
    const size_t b = i % crossed.second.size();
    const double variance = first.Total(shares_[crossing.first.column].means[a]) *
                            second.Total(shares_[crossing.second.column].means[b]);
    AddEstimate(crossed.joint[i] - crossed.first[a] * crossed.second[b],
                (crossed.people - 1) / (variance + 1 / crossed.people),
                crossing.first.column == low ? i : b * crossed.first.size() + a, pair);
  }
}

void TablePool::AddCounted() {
  const Strategy& strategy = tally_.tables.strategy;
  if (strategy.tables.empty()) return;
  const std::vector<Shares> alone = EstimateColumns(tally_);
  const auto rows = static_cast<double>(tally_.rows());
  for (size_t t = 0; t < strategy.tables.size(); ++t) {
    const Measurement& counted = strategy.tables[t];
    if (counted.columns.size() == 1) continue;
    const bool in_runs = strategy.Cells(counted) < counted.Cells(tally_.plan->schema);
    Moments::Table& table = TableOf({counted.columns, /*joint=*/true, in_runs});
    const Shares shares = SharesOfTable(tally_, t, alone);
    for (size_t i = 0; i < shares.size(); ++i)
      AddEstimate(shares[i].value, rows * rows / strategy.Variance(counted), i, table);
  }
}

void TablePool::Finish() {
  for (auto& [key, table] : tables_) {
    for (size_t i = 0; i < table.weights.size(); ++i) {
      if (table.weights[i] > 0) table.targets[i] /= table.weights[i];
    }
  }
}

std::vector<MeasuredTable> MeasureTables(const Tally& tally,
                                         const std::vector<ColumnModel>& columns) {
  const Schema& schema = tally.plan->schema;
  const auto is_protected = [&](size_t c) { return schema.columns[c].is_protected(); };
  std::vector<MeasuredTable> measured;
  const std::vector<Shares> alone = EstimateColumns(tally);
  for (size_t c = 0; c < alone.size(); ++c) {
    if (!is_protected(c) || alone[c].size() < 2) continue;
    MeasuredTable& table = measured.emplace_back(MeasuredTable{{c}, {SingleRuns(alone[c].size())}});
    for (const Share& share : alone[c]) {
      table.shares.push_back(share.value);
      table.variances.push_back(std::pow(share.StandardError(), 2));
    }
  }
  if (!tally.plan->preset().mixture()) return measured;

  std::vector<PosteriorShares> shares;
  shares.reserve(columns.size());
  for (const ColumnModel& column : columns) shares.push_back({column.shares});
  const PooledTables tables = JointTables(tally, shares);
  std::vector<TableKey> useful;
  for (const auto& [key, table] : tables) {
    if (std::ranges::any_of(key.columns, is_protected) && std::ranges::min(table.weights) > 0)
      useful.push_back(key);
  }
  for (const TableKey& key : WorthiestTables(tables, useful))
    measured.push_back(AsMeasured(tally, key, tables.at(key)));
  return measured;
}

}  // namespace twofold
