#include "steps/tally/margins.h"

#include <algorithm>
#include <numeric>

namespace twofold {
namespace {

Share CountedShare(double value, double variance, double rows) {
  return {.value = value, .absent = variance, .present = variance, .step = 1 / rows};
}

/// Sums a table that is not centred down to `columns`, which it has.
Shares MarginOf(const NoisyTables& tables, size_t t, std::span<const size_t> columns, double rows) {
  const Measurement& table = tables.strategy.tables[t];
  std::vector<size_t> sizes;
  for (const Runs& runs : tables.strategy.RunsOf(table)) sizes.push_back(RunCount(runs));
  std::vector<size_t> strides(sizes.size());
  size_t cells = 1;
  for (size_t i = columns.size(); i-- > 0;) {
    const size_t place = std::ranges::find(table.columns, columns[i]) - table.columns.begin();
    strides[place] = std::exchange(cells, cells * sizes[place]);
  }
  std::vector<double> margin(cells);
  for (size_t cell = 0; !tables.cells.empty() && cell < tables.cells[t].size(); ++cell) {
    size_t place = 0;
    for (size_t i = sizes.size(), rest = cell; i-- > 0; rest /= sizes[i])
      place += rest % sizes[i] * strides[i];
    margin[place] += static_cast<double>(tables.cells[t][cell]) / (rows * tables.strategy.records);
  }
  // The number of people is public, so the noise in the total is known and is taken off evenly.
  const double even = 1 / static_cast<double>(cells);
  const double excess = std::reduce(margin.begin(), margin.end()) - 1;
  const double summed = static_cast<double>(tables.strategy.Cells(table)) * even;
  const double variance = (1 - even) * summed * tables.strategy.Variance(table) / (rows * rows);
  Shares shares;
  for (const double sum : margin)
    shares.push_back(CountedShare(sum - excess * even, variance, rows));
  return shares;
}

/// Takes in what a curator counted while finding a column's values or bins.
void AddFound(std::span<const FoundCount> found, double rows, Shares& shares) {
  Shares earlier;
  for (const auto& [people, variance] : found)
    earlier.push_back(CountedShare(people / rows, variance / (rows * rows), rows));
  shares = Combine(std::move(shares), earlier);
  // The shares must add up to one again, and the least certain ones move most.
  double excess = -1;
  double variance = 0;
  for (const Share& share : shares) {
    excess += share.value;
    variance += share.absent;
  }
  for (Share& share : shares) share.value -= excess * share.absent / variance;
}

/// The shares of a column's runs, less their mean, with their variances.
Shares CentredRuns(const Shares& shares, const Runs& runs) {
  Shares centred(RunCount(runs), {.value = -1 / static_cast<double>(RunCount(runs))});
  for (size_t v = 0; v < shares.size(); ++v) {
    centred[runs[v]].value += shares[v].value;
    centred[runs[v]].absent += shares[v].StandardError() * shares[v].StandardError();
  }
  return centred;
}

}  // namespace

std::vector<Shares> ColumnsFromTables(const Schema& schema, const NoisyTables& tables,
                                      double rows) {
  std::vector<Shares> columns(schema.columns.size());
  for (size_t t = 0; t < tables.strategy.tables.size(); ++t) {
    const Measurement& table = tables.strategy.tables[t];
    for (const size_t c : table.columns) {
      const bool shows = table.columns.size() == 1 || !JoinsBins(tables.strategy.runs[c]);
      if (table.centred || !shows || !schema.columns[c].is_protected()) continue;
      columns[c] = Combine(std::move(columns[c]), MarginOf(tables, t, {&c, 1}, rows));
    }
  }
  for (size_t c = 0; c < columns.size() && !tables.cells.empty(); ++c) {
    if (!columns[c].empty() && schema.columns[c].found.size() == columns[c].size())
      AddFound(schema.columns[c].found, rows, columns[c]);
  }
  return columns;
}

Shares SharesOfTable(const Tally& tally, size_t t, const std::vector<Shares>& alone) {
  const Strategy& strategy = tally.tables.strategy;
  const Measurement& table = strategy.tables[t];
  const auto rows = static_cast<double>(tally.rows());
  if (!table.centred) return MarginOf(tally.tables, t, table.columns, rows);

  const Shares down = CentredRuns(alone[table.columns[0]], strategy.runs[table.columns[0]]);
  const Shares across = CentredRuns(alone[table.columns[1]], strategy.runs[table.columns[1]]);
  const auto height = static_cast<double>(down.size());
  const auto width = static_cast<double>(across.size());
  // The true cells add up to zero in every row and column, so those sums are noise.
  const std::vector<int64_t>& cells = tally.tables.cells[t];
  std::vector<double> row_means(down.size());
  std::vector<double> column_means(across.size());
  double mean = 0;
  for (size_t i = 0; i < cells.size(); ++i) {
    row_means[i / across.size()] += static_cast<double>(cells[i]) / width;
    column_means[i % across.size()] += static_cast<double>(cells[i]) / height;
    mean += static_cast<double>(cells[i]) / (height * width);
  }
  const double variance =
      strategy.Variance(table) * (1 - 1 / height) * (1 - 1 / width) / (rows * rows);
  Shares shares;
  for (size_t i = 0; i < cells.size(); ++i) {
    const size_t a = i / across.size();
    const size_t b = i % across.size();
    const double centred = static_cast<double>(cells[i]) - row_means[a] - column_means[b] + mean;
    shares.push_back(CountedShare(
        (centred / (rows * strategy.records) + 1) / (height * width) + down[a].value / width +
            across[b].value / height,
        variance + down[a].absent / (width * width) + across[b].absent / (height * height), rows));
  }
  return shares;
}

Shares PairFromTables(const Tally& tally, const std::vector<Shares>& alone, size_t first,
                      size_t second) {
  const Strategy& strategy = tally.tables.strategy;
  const auto [low, high] = std::minmax(first, second);
  Shares pooled;
  for (size_t t = 0; t < strategy.tables.size(); ++t) {
    const Measurement& table = strategy.tables[t];
    if (std::ranges::count(table.columns, low) * std::ranges::count(table.columns, high) == 0)
      continue;
    pooled = Combine(std::move(pooled), table.columns.size() == 2
                                            ? SharesOfTable(tally, t, alone)
                                            : MarginOf(tally.tables, t, std::array{low, high},
                                                       static_cast<double>(tally.rows())));
  }
  if (first == low || pooled.empty()) return pooled;
  const size_t height = RunCount(strategy.runs[first]);
  const size_t width = RunCount(strategy.runs[second]);
  Shares turned(pooled.size());
  for (size_t i = 0; i < pooled.size(); ++i) turned[i] = pooled[i % width * height + i / width];
  return turned;
}

Shares Combine(Shares one, const Shares& other) {
  if (one.empty() || other.empty()) return one.empty() ? other : one;
  const double even = 1 / static_cast<double>(one.size());
  for (size_t v = 0; v < one.size(); ++v) {
    const double b =
        one[v].VarianceAt(even) / (one[v].VarianceAt(even) + other[v].VarianceAt(even));
    const double a = 1 - b;
    one[v] = {a * one[v].value + b * other[v].value,
              a * a * one[v].absent + b * b * other[v].absent,
              a * a * one[v].present + b * b * other[v].present,
              a * a * one[v].sampling + b * b * other[v].sampling,
              std::max(a * one[v].step, b * other[v].step)};
  }
  return one;
}

}  // namespace twofold
