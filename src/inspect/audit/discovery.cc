#include "inspect/audit/discovery.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "base/fail.h"
#include "boundary/discovery/noisy_counts.h"
#include "inspect/audit/bounds.h"
#include "steps/domains/grid.h"

namespace twofold {
namespace {

/// One cell of each kind, and some that can be read in several ways.
constexpr auto kAuditedCells = std::to_array<std::string_view>(
    {"",       "nurse",      "7",        "999",        "-9",      "1994",
     "202402", "240229",     "20240229", "007",        "1.5",     "1,5",
     "1,234",  "2024-02-29", "01/02/03", "13/02/2024", "1994-06", "2024-02-29 09:05",
     "9:05",   "26:05:00"});

constexpr double kAuditedShare = 0.25;
constexpr uint64_t kLoneValues = 200'000;

ColumnCensus CensusOfOne(std::string_view cell) {
  ColumnCensus census{Shape(2000)};
  if (cell.empty()) {
    census.shape.Add(CellKind::kMissing, 1);
  } else {
    census.shape.Add(cell, 1);
  }
  return census;
}

/// Every table with fixed cells that may be asked for, under noise too narrow ever to be drawn.
std::vector<std::vector<Count>> TablesOfOne(std::string_view cell, const CountsMaker& make,
                                            const Key& key) {
  constexpr double kShare = 0.001;
  const std::unique_ptr<ColumnCounts> counts = make({CensusOfOne(cell)}, 1e9, 0.1, key);
  std::vector<std::vector<Count>> tables = {
      counts->AskKinds(0, {}, kShare), counts->AskMarks(0, kShare), counts->AskOrders(0, kShare),
      counts->AskDecimals(0, '.', kShare), counts->AskDecimals(0, ',', kShare)};
  using enum ColumnType;
  std::vector<Scale> scales = {{kInteger}, {kDecimal, 2, ','}, {kMonth}, {kTime}, {kDuration}};
  for (const int order : {0, 1, 2})
    scales.push_back({.type = kDate, .order = static_cast<DateOrder>(order)});
  for (const Scale& scale : scales) {
    ColumnCounts::Ranges ranges = counts->AskRanges(0, scale, FirstEdges(scale.type),
                                                    UsualCodes(scale.type, scale.digits), kShare);
    std::vector<Count>& table = tables.emplace_back(std::move(ranges.between));
    table.insert(table.end(), ranges.at.begin(), ranges.at.end());
    table.insert(table.end(), {ranges.missing, ranges.unreadable});
  }
  return tables;
}

void TestDistances(const CountsMaker& make, const Key& key, DiscoveryTest& test) {
  std::vector<std::vector<std::vector<Count>>> seen;
  double widest = 0;
  for (const std::string_view cell : kAuditedCells) {
    const auto tables = TablesOfOne(cell, make, key);
    for (const auto& other : seen) {
      for (size_t t = 0; t < tables.size(); ++t) {
        double squares = 0;
        for (size_t i = 0; i < tables[t].size(); ++i)
          squares += std::pow(tables[t][i].people - other[t][i].people, 2);
        widest = std::max(widest, squares);
      }
    }
    test.neighbours += seen.size();
    seen.push_back(tables);
  }
  if (widest > 2)
    test.failures.emplace_back("One person moves a table of discovery by more than two cells.");
}

/// The probability that a discrete Gaussian with this ρ is from −`reach` to `reach`.
double ChanceWithin(double rho, int64_t reach) {
  double inside = 1;
  double all = 1;
  for (int64_t y = 1; static_cast<double>(y) < 9 / std::sqrt(rho) + 2; ++y) {
    const double weight = 2 * std::exp(-rho * static_cast<double>(y * y) / 2);
    all += weight;
    if (y <= reach) inside += weight;
  }
  return inside / all;
}

void TestWidth(double rho, const CountsMaker& make, double risk, const Key& key,
               DiscoveryTest& test) {
  std::vector<int64_t> edges(kLoneValues);
  std::iota(edges.begin(), edges.end(), 0);
  const ColumnCounts::Ranges ranges = make({{Shape(2000)}}, rho / kAuditedShare, 0.1, key)
                                          ->AskRanges(0, {}, edges, {}, kAuditedShare);
  const auto reach = static_cast<int64_t>(1.5 / std::sqrt(rho));
  const auto near = std::ranges::count_if(ranges.between, [&](const Count& count) {
    return std::abs(count.people) <= static_cast<double>(reach);
  });
  if (ChanceLimits(near, ranges.between.size(), risk).first > ChanceWithin(rho, reach))
    test.failures.emplace_back("The noise of discovery is narrower than its ρ allows.");
}

void TestThreshold(double rho, const CountsMaker& make, double risk, const Key& key,
                   DiscoveryTest& test) {
  constexpr double kVisibleDelta = 0.02;
  // Each of these is in a neighbour's table with one person fewer, and so has no cell there.
  ColumnCensus census{.shape = Shape(2000), .floor = 3};
  for (; test.lone_values < kLoneValues; ++test.lone_values)
    census.values[std::to_string(test.lone_values)].people = census.floor + 1;
  const size_t named = make({std::move(census)}, rho / kAuditedShare, kVisibleDelta, key)
                           ->AskValues(0, {}, kAuditedShare)
                           .common.size();
  if (ChanceLimits(named, kLoneValues, risk).first > kVisibleDelta / ColumnCounts::kValueRounds)
    test.failures.emplace_back(
        "Discovery names the value of one person more often than its δ allows.");
}

}  // namespace

std::unique_ptr<ColumnCounts> MakeNoisyCounts(std::vector<ColumnCensus> columns,
                                              long double column_rho, double delta,
                                              const Key& key) {
  Account account(ColumnCounts::kMostShare * column_rho * columns.size(), delta,
                  ColumnCounts::kValueRounds * columns.size());
  return std::make_unique<NoisyCounts>(std::move(columns), std::move(account), key);
}

DiscoveryTest TestDiscovery(double rho, const CountsMaker& make, double risk, const Key& key) {
  DiscoveryTest test;
  TestDistances(make, key.Derive("distances"), test);
  TestWidth(rho, make, risk / 2, key.Derive("width"), test);
  TestThreshold(rho, make, risk / 2, key.Derive("threshold"), test);
  return test;
}

}  // namespace twofold
