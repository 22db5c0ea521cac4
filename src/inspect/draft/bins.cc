#include "inspect/draft/bins.h"

#include <algorithm>
#include <chrono>
#include <set>
#include <span>

#include "schema/spellings.h"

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
std::vector<Grid> Grids(ColumnType type) {
  std::vector<Grid> grids;
  if (type == ColumnType::kTime) {
    for (const int minutes : {360, 180, 60, 30, 15, 5}) grids.push_back({minutes});
  } else if (type == ColumnType::kDate || type == ColumnType::kMonth) {
    for (const int months : {120, 60, 12, 6, 3, 1}) {
      grids.push_back(type == ColumnType::kDate ? Grid{int64_t{30} * months, months}
                                                : Grid{months});
    }
  } else {
    for (int64_t power = 100'000'000'000'000; power >= 10; power /= 10) {
      for (const int64_t step : {power, power / 2, power / 5}) grids.push_back({step});
    }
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

/// Whether a number is too small or too round to be one household's exact amount.
bool IsPlain(int64_t value) { return std::abs(value) < 1000 || value % 1000 == 0; }

using Sorted = std::span<const int64_t>;

/// Removes from the sorted `sample` the values that a large share of it has, and returns them.
std::vector<int64_t> TakeSpikes(std::vector<int64_t>& sample) {
  std::vector<int64_t> spikes;
  for (auto run = sample.begin(); run != sample.end();) {
    const auto end = std::find_if(run, sample.end(), [&](int64_t value) { return value != *run; });
    const auto count = static_cast<size_t>(end - run);
    // Zero usually means "none", and the greatest value "this or more".
    const bool apart = *run == 0 || end == sample.end();
    if (IsPlain(*run) && count >= 5 && count * (apart ? 20 : 5) >= sample.size())
      spikes.push_back(*run);
    run = end;
  }
  std::erase_if(sample, [&](int64_t value) { return std::ranges::binary_search(spikes, value); });
  return spikes;
}

/// How many values at one end of a sample are too few to have bins of their own.
size_t FewOf(size_t size) { return std::max(std::clamp<size_t>(size / 80, 2, 5), size / 500); }

/// Leaves out the few values at either end that lie beyond a gap which the tail does not explain.
Sorted WithoutOutliers(Sorted sample) {
  constexpr size_t kTail = 10;
  constexpr int64_t kTailWidths = 4;
  if (sample.size() < 2 * kTail) return sample;
  const int64_t spread = sample[sample.size() * 3 / 4] - sample[sample.size() / 4];
  const auto outliers = [&](const auto& end) {
    size_t count = FewOf(sample.size());
    for (; count > 0; --count) {
      const int64_t tail = std::abs(end[count] - end[count + kTail]);
      const int64_t gap = std::abs(end[count - 1] - end[count]);
      if (gap > std::max({spread, kTailWidths * tail, kTailWidths})) break;
    }
    return count;
  };
  const size_t low = outliers(sample.begin());
  return sample.subspan(low, sample.size() - low - outliers(sample.rbegin()));
}

class BinChooser {
 public:
  BinChooser(ColumnType type, Limits limits) : grids_(Grids(type)), limits_(limits) {}

  void AddSpike(int64_t value) { edges_.insert({value, value + 1}); }

  /// Divides and encloses the values that are not spikes.
  void AddRest(Sorted sample) {
    AddQuantiles(sample);
    // Nobody is drawn from the gap between two clusters, such as bedtimes around midnight.
    size_t split = 0;
    int64_t widest = (sample.back() - sample.front()) / 3;
    for (size_t i = FewOf(sample.size()) + 1; i + FewOf(sample.size()) < sample.size(); ++i) {
      if (sample[i] - sample[i - 1] <= std::max<int64_t>(widest, 1)) continue;
      widest = sample[i] - sample[i - 1];
      split = i;
    }
    if (split > 0) {
      edges_.erase(edges_.upper_bound(sample[split - 1] + 1), edges_.lower_bound(sample[split]));
      Enclose(sample.first(split));
    }
    Enclose(sample.subspan(split));
  }

  [[nodiscard]] std::vector<int64_t> edges() const { return {edges_.begin(), edges_.end()}; }

 private:
  void AddQuantiles(Sorted sample) {
    const auto size = static_cast<double>(sample.size());
    const auto quantile = [&](double share) {
      return sample[static_cast<size_t>(share * (size - 1))];
    };
    const auto add = [&](double share, double slack) {
      const int64_t edge =
          Roundest(quantile(share - slack), quantile(share), quantile(share + slack), grids_);
      if (edge > sample.front()) edges_.insert(edge);
    };
    const int count = std::clamp(static_cast<int>(size / 10), 3, 12);
    for (int i = 1; i < count; ++i) add(static_cast<double>(i) / count, 0.45 / count);
    // A long tail holds much of the mean, so each further bin takes two thirds of what is left.
    const int64_t spread = std::max<int64_t>(quantile(0.75) - quantile(0.25), 1);
    double beyond = 1.0 / count;
    while (beyond / 3 * size >= 3 && beyond / 3 > 0.0005) {
      const double tail = beyond / 3;
      if (sample.back() - quantile(1 - beyond) > spread) add(1 - tail, tail / 3);
      if (quantile(beyond) - sample.front() > spread) add(tail, tail / 3);
      beyond = tail;
    }
  }

  /// Adds the outer edges of a cluster. They are rounded outward, so as not to show one person's
  /// value, unless several people share the bound or it is a natural one.
  void Enclose(Sorted cluster) {
    constexpr size_t kSharing = 3;
    const int64_t least = cluster.front();
    const int64_t most = cluster.back();
    const auto shared = [&](int64_t bound) {
      return IsPlain(bound) && std::ranges::equal_range(cluster, bound).size() >= kSharing;
    };
    const auto next = edges_.upper_bound(least);
    const int64_t first = next == edges_.end() ? most : std::min(*next, most);
    const auto after = edges_.upper_bound(most);
    const int64_t last = after == edges_.begin() ? least : std::max(*std::prev(after), least);
    // Rounding widens a broad end bin by half at most.
    const int64_t typical = (most - least) / 40;
    const Grid& lower = CoarsestWithin(std::max((first - least) / 2, typical), grids_);
    const Grid& upper = CoarsestWithin(std::max((most - last) / 2, typical), grids_);
    const int64_t low = shared(least) ? least : std::max(lower.Floor(least), limits_.least);
    const int64_t high = shared(most) ? most + 1 : std::min(upper.Above(most), limits_.most + 1);
    // The edge of a spike that is as near does as well.
    if (next == edges_.begin() || *std::prev(next) < low - typical) edges_.insert(low);
    if (after == edges_.end() || *after > high + typical) edges_.insert(high);
  }

  std::vector<Grid> grids_;
  Limits limits_;
  std::set<int64_t> edges_;
};

/// Numbers keep their sign, and a scale that ends at 1, 10 or 100 ends there.
Limits NaturalLimits(int64_t least, int64_t most, Limits limits) {
  if (least >= 0) limits.least = std::max<int64_t>(limits.least, least > 0 ? 1 : 0);
  int64_t power = 1;
  while (power < most) power *= 10;
  limits.most = std::min(limits.most, most <= 0 ? 0 : power);
  return limits;
}

}  // namespace

std::vector<int64_t> ChooseBins(std::vector<int64_t> sample, ColumnType type, Limits limits,
                                size_t min_count) {
  for (int64_t& value : sample) value = std::clamp(value, limits.least, limits.most);
  if (!std::ranges::is_sorted(sample)) std::ranges::sort(sample);
  // No edge follows the few values at either end.
  const size_t few = std::min(min_count - 1, (sample.size() - 1) / 2);
  sample = std::vector(sample.begin() + few, sample.end() - few);
  const std::vector<int64_t> spikes = TakeSpikes(sample);
  const Sorted rest = WithoutOutliers(sample);
  if (!rest.empty() && type < ColumnType::kDate) {
    limits = NaturalLimits(rest.front(), rest.back(), limits);
  }
  BinChooser chooser(type, limits);
  for (const int64_t spike : spikes) chooser.AddSpike(spike);
  if (!rest.empty()) chooser.AddRest(rest);
  return chooser.edges();
}

int64_t RoundestEdge(int64_t low, int64_t high, ColumnType type) {
  return Roundest(low, high, high, Grids(type));
}

void RemoveReservedBins(const std::vector<std::string>& missing, Column& column) {
  const std::vector<int64_t> reserved = ReservedUnits(column, missing);
  std::vector<int64_t>& bins = column.bins;
  for (size_t bin = bins.size() - 1; bin-- > 0 && bins.size() > 2;) {
    const auto held = std::ranges::lower_bound(reserved, bins[bin + 1]) -
                      std::ranges::lower_bound(reserved, bins[bin]);
    if (held == bins[bin + 1] - bins[bin]) bins.erase(bins.begin() + bin);
  }
}

}  // namespace twofold
