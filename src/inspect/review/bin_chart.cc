#include "inspect/review/bin_chart.h"

#include <algorithm>
#include <vector>

#include "base/json.h"
#include "schema/scalar.h"
#include "steps/domains/grid.h"

namespace twofold {
namespace {

constexpr int64_t kMostSteps = 125;
constexpr int64_t kMostTicks = 7;
/// The share of the rows that may be left out at either end.
constexpr double kTailShare = 0.005;

/// The range of most rows, widened to the edges that lie near it.
std::pair<int64_t, int64_t> ChartRange(const std::map<int64_t, double>& rows,
                                       const Column& column) {
  double total = 0;
  for (const auto& [units, count] : rows) total += count;
  int64_t low = 0;
  int64_t high = 0;
  double below = 0;
  for (const auto& [units, count] : rows) {
    if (below <= kTailShare * total) low = units;
    if (below < (1 - kTailShare) * total) high = units + 1;
    below += count;
  }
  const int64_t near_low = low - (high - low) / 2 - 1;
  const int64_t near_high = high + (high - low) / 2 + 1;
  for (const int64_t edge : column.bins) {
    if (edge >= near_low) low = std::min(low, edge);
    if (edge <= near_high) high = std::max(high, edge);
  }
  return {low, high};
}

std::vector<int64_t> RoundStops(int64_t low, int64_t high, ColumnType type, int64_t most_steps) {
  const int64_t unit = type == ColumnType::kTimestamp ? kSecondsInDay : 1;
  const std::vector<RoundGrid>& grids = GridsOf(type);
  const auto too_fine = [&](const RoundGrid& grid) {
    return (high - low) / unit / grid.step > most_steps;
  };
  const RoundGrid& grid = *(std::find_if(grids.begin() + 1, grids.end(), too_fine) - 1);
  std::vector<int64_t> stops = {grid.Floor(RoundGrid{unit}.Floor(low) / unit) * unit};
  while (stops.back() < high) stops.push_back(grid.Above(stops.back() / unit) * unit);
  return stops;
}

}  // namespace

Json BinChart(const std::map<int64_t, double>& rows, const Column& column) {
  const auto [low, high] = ChartRange(rows, column);
  const std::vector<int64_t> stops = RoundStops(low, high, column.type, kMostSteps);
  const auto point = [&](int64_t units) {
    const double at = static_cast<double>(units - stops.front()) /
                      static_cast<double>(stops.back() - stops.front());
    return Json{{"name", FormatEdge(units, column)}, {"at", at}};
  };
  const auto points_within = [&](const std::vector<int64_t>& all) {
    Json points = Json::array();
    for (const int64_t units : all) {
      if (units >= stops.front() && units <= stops.back()) points.push_back(point(units));
    }
    return points;
  };
  Json chart = {{"edges", points_within(column.bins)},
                {"ticks", points_within(RoundStops(low, high, column.type, kMostTicks))}};
  for (size_t s = 0; s < stops.size(); ++s) {
    double count = 0;
    const auto end = rows.lower_bound(stops[std::min(s + 1, stops.size() - 1)]);
    for (auto entry = rows.lower_bound(stops[s]); entry != end; ++entry) count += entry->second;
    chart["stops"].push_back(point(stops[s]));
    chart["stops"].back()["rows"] = count;
  }
  return chart;
}

}  // namespace twofold
