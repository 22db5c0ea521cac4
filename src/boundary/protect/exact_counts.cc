#include "boundary/protect/exact_counts.h"

#include <algorithm>
#include <cstring>

#include "base/fail.h"
#include "privacy/mechanism/accounting.h"
#include "privacy/random/keying.h"
#include "steps/tally/cell_counter.h"

namespace twofold {

ExactCounts::ExactCounts(const Plan& plan) : plan_(plan) {
  for (const Measurement& table : plan.measurements) tables_.emplace_back(table.Cells(plan.schema));
}

ExactCounts::ExactCounts(const Plan& plan, std::string_view packed) : ExactCounts(plan) {
  if (packed.size() != Pack().size()) FailInput("the counts are not those of this plan.");
  const auto take = [&](uint64_t& number) {
    std::memcpy(&number, packed.data(), sizeof number);
    packed.remove_prefix(sizeof number);
  };
  take(rows_);
  for (std::vector<uint64_t>& table : tables_) std::ranges::for_each(table, take);
}

std::string ExactCounts::Pack() const {
  std::vector<uint64_t> all = {rows_};
  for (const std::vector<uint64_t>& table : tables_)
    all.insert(all.end(), table.begin(), table.end());
  return {reinterpret_cast<const char*>(all.data()), all.size() * sizeof(uint64_t)};
}

void ExactCounts::Add(const RawBatch& raw, const CodeBatch& kept) {
  const size_t records = plan_.records.value_or(1);
  rows_ += raw.rows() / records;
  std::vector<std::vector<Code>> repeated(plan_.schema.columns.size());
  std::vector<CellCounter::Column> columns;
  for (const Column& column : plan_.schema.columns) {
    const size_t c = columns.size();
    columns.push_back({(column.is_protected() ? raw.codes() : kept).columns[c], column.size()});
    if (column.is_protected() || records == 1) continue;
    for (const Code code : kept.columns[c]) repeated[c].insert(repeated[c].end(), records, code);
    columns[c].codes = repeated[c];
  }
  CellCounter counter(std::move(columns));
  for (size_t t = 0; t < tables_.size(); ++t)
    counter.Count(plan_.measurements[t].columns, tables_[t]);
}

ExactCounts& ExactCounts::operator+=(const ExactCounts& other) {
  rows_ += other.rows_;
  for (size_t t = 0; t < tables_.size(); ++t) {
    std::ranges::transform(tables_[t], other.tables_[t], tables_[t].begin(), std::plus());
  }
  return *this;
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): taking `counts` is the point.
NoisyTables AddNoise(ExactCounts counts, const Plan& plan, const Key& key) {
  CheckDelta(plan, counts.rows());
  const Schema& schema = plan.schema;
  NoisyTables noisy{StrategyFor(plan, counts.rows()),
                    std::vector<std::vector<int64_t>>(plan.measurements.size())};
  Strategy& strategy = noisy.strategy;
  // The plan's id leaves out which column is the weight, and the strategy depends on that.
  Hasher hasher(TablesKey(key, plan.id, counts.tables()));
  for (const Measurement& table : strategy.tables) hasher.Add(table.noise.units);
  for (const Runs& runs : strategy.runs) hasher.Add(runs);
  RandomStream random(hasher.Finish());

  for (const bool first_round : {true, false}) {
    for (size_t t = 0; t < strategy.tables.size(); ++t) {
      const Measurement& table = strategy.tables[t];
      if ((table.columns.size() == 1) != first_round) continue;
      noisy.cells[t] = strategy.Statistic(table, counts.tables()[t]);
      for (int64_t& cell : noisy.cells[t]) cell += table.noise.Draw(random);
      if (!first_round) continue;
      const size_t c = table.columns[0];
      strategy.runs[c] = EqualRuns(schema.columns[c], noisy.cells[t], RunCount(strategy.runs[c]));
    }
  }
  return noisy;
}

}  // namespace twofold
