#include "inspect/draft/bins.h"

#include <algorithm>
#include <chrono>
#include <optional>
#include <set>

namespace twofold {
namespace {

int64_t FloorTo(int64_t value, int64_t step) { return value - ((value % step) + step) % step; }

/// Evenly spaced round values: multiples of a step, or the starts of some months.
struct Grid {
  int64_t step = 1;
  int months = 0;

  [[nodiscard]] int64_t Floor(int64_t value) const {
    if (months == 0) return FloorTo(value, step);
    using std::chrono::sys_days;
    const std::chrono::year_month_day date{sys_days(std::chrono::days(value))};
    const auto month = static_cast<int>(FloorTo(
        12 * static_cast<int>(date.year()) + static_cast<unsigned>(date.month()) - 1, months));
    return sys_days(std::chrono::year(month / 12) / (month % 12 + 1) / 1)
        .time_since_epoch()
        .count();
  }
  /// The first round value above `value`.
  [[nodiscard]] int64_t Above(int64_t value) const { return Floor(Floor(value) + step + step / 2); }
};

/// From coarse to fine.
std::vector<Grid> Grids(bool dates) {
  std::vector<Grid> grids;
  if (dates) {
    for (const int months : {120, 60, 12, 6, 3, 1}) grids.push_back({int64_t{30} * months, months});
  }
  for (int64_t power = dates ? 0 : 100'000'000'000'000; power >= 10; power /= 10) {
    for (const int64_t step : {power, power / 2, power / 5}) grids.push_back({step});
  }
  grids.push_back({1});
  return grids;
}

/// The roundest value from `low` to `high`, and of those the nearest to `target`.
int64_t Roundest(int64_t low, int64_t target, int64_t high, const std::vector<Grid>& grids) {
  for (const Grid& grid : grids) {
    const int64_t below = grid.Floor(target);
    const int64_t above = grid.Above(target);
    if (below >= low && (above > high || target - below <= above - target)) return below;
    if (above <= high) return above;
  }
  return target;
}

const Grid& CoarsestWithin(int64_t width, const std::vector<Grid>& grids) {
  return *std::ranges::find_if(
      grids, [width](const Grid& grid) { return grid.step <= std::max<int64_t>(width, 1); });
}

/// Removes from the sorted `sample` the values that a fifth of it has, and returns them.
std::vector<int64_t> TakeSpikes(std::vector<int64_t>& sample) {
  std::vector<int64_t> spikes;
  for (auto run = sample.begin(); run != sample.end();) {
    const auto end = std::upper_bound(run, sample.end(), *run);
    const auto count = static_cast<size_t>(end - run);
    // Zero usually means "none", which differs in kind from a little.
    if (count >= 5 && count * (*run == 0 ? 20 : 5) >= sample.size()) spikes.push_back(*run);
    run = end;
  }
  std::erase_if(sample, [&](int64_t value) { return std::ranges::binary_search(spikes, value); });
  return spikes;
}

}  // namespace

std::vector<int64_t> ChooseBins(std::vector<int64_t> sample, int64_t least, int64_t most,
                                bool dates) {
  const std::vector<Grid> grids = Grids(dates);
  std::ranges::sort(sample);
  std::set<int64_t> edges;
  const std::vector<int64_t> spikes = TakeSpikes(sample);
  for (const int64_t spike : spikes) edges.insert({spike, spike + 1});

  if (!sample.empty()) {
    const auto size = static_cast<double>(sample.size());
    const auto quantile = [&](double share) {
      return sample[static_cast<size_t>(share * (size - 1))];
    };
    const auto add = [&](double share, double slack) {
      const int64_t edge =
          Roundest(quantile(share - slack), quantile(share), quantile(share + slack), grids);
      if (edge > least) edges.insert(edge);
    };
    const int count = std::clamp(static_cast<int>(size / 10), 3, 12);
    for (int i = 1; i < count; ++i) add(static_cast<double>(i) / count, 0.45 / count);
    // Released numbers are even inside a bin, so one bin over a long tail would inflate the mean.
    const int64_t spread = std::max<int64_t>(quantile(0.75) - quantile(0.25), 1);
    double beyond = 1.0 / count;
    double tail = 0.3 / count;
    while (tail * size >= 8 && tail > 0.001) {
      if (most - quantile(1 - beyond) > spread) add(1 - tail, tail / 2);
      if (quantile(beyond) - least > spread) add(tail, tail / 2);
      beyond = tail;
      tail /= 4;
    }
  }

  const int64_t first = edges.empty() ? most : *edges.begin();
  const int64_t last = edges.empty() ? least : *edges.rbegin();
  // Rounding outward widens a broad end bin by half at most: released numbers fill all of it.
  const int64_t typical = (most - least) / 40;
  if (edges.empty() || least < first) {
    const int64_t width = std::max((first - least) / 2, std::min(typical, std::abs(least)));
    edges.insert(CoarsestWithin(width, grids).Floor(least));
  }
  if (most >= last) {
    edges.insert(CoarsestWithin(std::max((most - last) / 2, typical), grids).Above(most));
  }
  return {edges.begin(), edges.end()};
}

}  // namespace twofold
