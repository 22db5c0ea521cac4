#include "steps/tally/margins.h"

#include <algorithm>
#include <numeric>

namespace twofold {
namespace {

/// Sums a table down to `columns`, which it has.
std::vector<double> MarginOf(const Schema& schema, const Measurement& measured,
                             std::span<const int64_t> table, std::span<const size_t> columns,
                             size_t cells) {
  std::vector<size_t> strides(measured.columns.size());
  for (size_t i = columns.size(), stride = 1; i-- > 0;
       stride *= schema.columns[columns[i]].size()) {
    strides[std::ranges::find(measured.columns, columns[i]) - measured.columns.begin()] = stride;
  }
  std::vector<double> margin(cells);
  for (size_t cell = 0; cell < table.size(); ++cell) {
    size_t place = 0;
    for (size_t i = strides.size(), rest = cell; i-- > 0;) {
      const size_t size = schema.columns[measured.columns[i]].size();
      place += rest % size * strides[i];
      rest /= size;
    }
    margin[place] += static_cast<double>(table[cell]);
  }
  return margin;
}

}  // namespace

Shares EstimateFromTables(const Plan& plan, const NoisyTables& tables, double rows,
                          std::span<const size_t> columns) {
  const size_t cells = Measurement{{columns.begin(), columns.end()}}.Cells(plan.schema);
  std::vector<double> sums;
  double precision = 0;
  for (size_t t = 0; t < plan.measurements.size(); ++t) {
    const Measurement& measured = plan.measurements[t];
    const auto has = [&](size_t c) { return std::ranges::count(measured.columns, c) > 0; };
    if (!std::ranges::all_of(columns, has)) continue;
    const size_t summed = measured.Cells(plan.schema) / cells;
    const double weight = 1 / (measured.noise.variance() * static_cast<double>(summed));
    precision += weight;
    sums.resize(cells);
    if (tables.empty()) continue;
    const std::vector<double> margin = MarginOf(plan.schema, measured, tables[t], columns, cells);
    for (size_t i = 0; i < cells; ++i) sums[i] += weight * margin[i];
  }
  if (sums.empty()) return {};

  // The number of people is public, so the noise in the total is known and is taken off evenly.
  const double even = 1 / static_cast<double>(cells);
  const double excess = std::reduce(sums.begin(), sums.end()) / (precision * rows) - 1;
  const double variance = (1 - even) / (precision * rows * rows);
  Shares shares;
  for (const double sum : sums) {
    shares.push_back({.value = sum / (precision * rows) - excess * even,
                      .absent = variance,
                      .present = variance,
                      .step = 1 / rows});
  }
  return shares;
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
