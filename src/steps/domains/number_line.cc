#include "steps/domains/number_line.h"

#include <algorithm>
#include <set>
#include <utility>

#include "schema/scalar.h"
#include "steps/domains/grid.h"

namespace twofold {
namespace {

// In deviations of the noise. Of the 30 empty ranges of a first round, one passes for clear in
// under 1% of columns. Of the 60 points, one passes in under 0.1%.
constexpr double kClear = 3.5;
constexpr double kClearPoint = 4.5;
/// A range beside a clear one needs less.
constexpr double kLikely = 1.5;

constexpr int kNoisyRounds = 4;
constexpr int kExactRounds = 24;

class Refiner {
 public:
  Refiner(ColumnCounts& counts, size_t column, const Scale& scale, double share)
      : counts_(counts),
        column_(column),
        scale_(scale),
        share_(share / kNoisyRounds),
        deviation_(counts.Deviation(share_)) {}

  NumberLine Run(std::span<const int64_t> points) {
    CountFirst(points);
    for (int round = 1; round < (deviation_ > 0 ? kNoisyRounds : kExactRounds); ++round) {
      const std::vector<int64_t> edges = FinerEdges();
      if (edges.size() <= stretches_.size() + 1) break;
      CountAgain(edges);
    }
    if (stretches_.empty()) return std::move(found_);
    if (deviation_ > 0) AddTails();
    stretches_.front().count += below_;
    stretches_.back().count += above_;
    return std::move(found_);
  }

 private:
  void CountFirst(std::span<const int64_t> points) {
    const std::vector<int64_t> edges = FirstEdges(scale_.type);
    ColumnCounts::Ranges ranges = counts_.AskRanges(column_, scale_, edges, points, share_);
    found_.missing = ranges.missing;
    found_.unreadable = ranges.unreadable;
    for (size_t p = 0; p < points.size(); ++p) {
      const Count& count = ranges.at[p];
      if (count.Exceeds(kClearPoint) && count.people >= counts_.least()) {
        found_.points[points[p]] = count;
      } else if (count.Exceeds(kClear)) {
        ranges.between[std::ranges::upper_bound(edges, points[p]) - edges.begin()] += count;
      }
    }
    const auto clear = [](const Count& count) { return count.Exceeds(kClear); };
    if (std::any_of(ranges.between.begin() + 1, ranges.between.end() - 1, clear))
      Take(edges, ranges.between);
  }

  void CountAgain(const std::vector<int64_t>& edges) {
    std::vector<int64_t> points;
    points.reserve(found_.points.size());
    for (const auto& [point, count] : found_.points) points.push_back(point);
    ColumnCounts::Ranges ranges = counts_.AskRanges(column_, scale_, edges, points, share_);
    found_.missing.Refine(ranges.missing);
    found_.unreadable.Refine(ranges.unreadable);
    for (size_t p = 0; p < points.size(); ++p) found_.points[points[p]].Refine(ranges.at[p]);
    for (const Stretch& whole : stretches_) {
      const size_t next = std::ranges::upper_bound(edges, whole.low) - edges.begin();
      if (edges[next] == whole.high) ranges.between[next].Refine(whole.count);
    }
    Take(edges, ranges.between);
  }

  /// Leaves out the ends that too few people are in, and joins the empty ranges between.
  void Take(std::span<const int64_t> edges, std::span<const Count> between) {
    std::vector<Stretch> all;
    for (size_t i = 1; i < edges.size(); ++i) all.push_back({edges[i - 1], edges[i], between[i]});
    below_ = between.front();
    above_ = between.back();
    const auto most = std::ranges::max_element(all, {}, &Stretch::people);
    auto first = FirstKept(all.begin(), most, below_);
    const auto last = FirstKept(all.rbegin(), std::make_reverse_iterator(most + 1), above_).base();
    stretches_.clear();
    for (bool after_empty = false; first != last; ++first) {
      const bool empty = !first->count.Exceeds(kLikely);
      if (empty && after_empty) {
        stretches_.back().high = first->high;
        stretches_.back().count += first->count;
      } else {
        stretches_.push_back(*first);
      }
      after_empty = empty;
    }
  }

  /// Goes from one `end` toward the `fullest` stretch, and adds those that it passes to `beyond`.
  template <typename Iterator>
  Iterator FirstKept(Iterator end, const Iterator& fullest, Count& beyond) const {
    Iterator kept =
        std::find_if(end, fullest, [](const Stretch& one) { return one.count.Exceeds(kClear); });
    while (kept != end && std::prev(kept)->count.Exceeds(kLikely)) --kept;
    for (; end != fullest; ++end) {
      const bool enough = deviation_ > 0 || beyond.people + end->people() >= counts_.least();
      if (end >= kept && enough) break;
      beyond += end->count;
    }
    return end;
  }

  [[nodiscard]] std::vector<int64_t> FinerEdges() const {
    if (stretches_.empty()) return {};
    const int64_t spread = found_.Spread(0.05);
    const double heavy = std::max(found_.people() / (1.5 * kEvenBins), 2 * counts_.least());
    const auto is_gap = [&](size_t i) {
      return i >= stretches_.size() ||
             (!stretches_[i].count.Exceeds(kLikely) && 4 * stretches_[i].width() > spread);
    };
    std::set<int64_t> edges = {stretches_.back().high};
    for (size_t i = 0; i < stretches_.size(); ++i) {
      const Stretch& stretch = stretches_[i];
      edges.insert(stretch.low);
      const bool outer = i == 0 || is_gap(i - 1) || is_gap(i + 1);
      if (!stretch.count.Exceeds(outer ? kLikely : kClear) || (!outer && stretch.people() < heavy))
        continue;
      int64_t finest = spread / 200;
      if (scale_.type < ColumnType::kDate) {
        // Amounts may crowd near zero. Only their first four digits are counted.
        const int64_t size = std::min(std::abs(stretch.low), std::abs(stretch.high));
        if (stretch.people() >= heavy) finest = std::min(finest, size / 100);
        int64_t counted = 1;
        while (size / counted >= 10'000) counted *= 10;
        finest = std::max(finest, counted);
      } else if (scale_.type == ColumnType::kDuration && stretch.people() >= heavy) {
        finest = std::min(finest, std::abs(stretch.low) / 20);
      }
      Divide(stretch, finest, edges);
      // A few noisy rounds cannot narrow thousands down to recent years, which are a common column.
      if (deviation_ == 0 || scale_.type != ColumnType::kInteger ||
          2 * stretch.people() < found_.people())
        continue;
      for (const int64_t year : {1900, 2000, 2020, 2030}) {
        if (stretch.low < year && year < stretch.high && stretch.width() <= 10'000)
          edges.insert(year);
      }
    }
    return {edges.begin(), edges.end()};
  }

  /// Adds the edges of the finest grid whose parts can be told from noise.
  void Divide(const Stretch& stretch, int64_t finest, std::set<int64_t>& edges) const {
    const double most_parts =
        deviation_ > 0 ? std::clamp(stretch.people() / (3 * deviation_), 3.0, 50.0) : 12;
    std::vector<int64_t> best;
    for (const RoundGrid& grid : GridsOf(scale_.type)) {
      const int64_t parts = stretch.width() / grid.step;
      if (grid.step < finest || (static_cast<double>(parts) > most_parts && !best.empty())) break;
      best.clear();
      for (int64_t edge = grid.Above(stretch.low); edge < stretch.high; edge = grid.Above(edge))
        best.push_back(edge);
    }
    edges.insert(best.begin(), best.end());
  }

  /// Noise hides where a thin tail ends. It gets the width that it would have if it fell off
  /// exponentially from its neighbour, since a wider one would invent huge values.
  void AddTails() {
    const std::vector<int64_t> limits = FirstEdges(scale_.type);
    const auto reach = [&](const Stretch& inner, const Count& tail) {
      return static_cast<int64_t>(std::min(2.5 * tail.people / std::max(inner.density(), 1e-15),
                                           static_cast<double>(found_.Spread(0.05))));
    };
    if (const size_t last = stretches_.size() - 1;
        last > 0 && stretches_[last].width() > 4 * stretches_[last - 1].width() &&
        stretches_[last - 1].count.Exceeds(kClear)) {
      above_ += stretches_[last].count;
      stretches_.pop_back();
    }
    // Values usually begin sharply, as ages do at 18.
    if (stretches_.size() > 2 && stretches_[0].low > 0 &&
        stretches_[0].width() > reach(stretches_[1], stretches_[0].count)) {
      below_ += stretches_[0].count;
      stretches_.erase(stretches_.begin());
    }
    if (const Stretch inner = stretches_.back(); above_.Exceeds(2) && inner.high != 0) {
      const int64_t width = std::min(reach(inner, above_), limits.back() - inner.high);
      if (width > 0) {
        const int64_t high =
            RoundestEdge(inner.high + (width + 1) / 2, inner.high + width, scale_.type);
        stretches_.push_back({inner.high, high, std::exchange(above_, {})});
      }
    }
    if (const Stretch inner = stretches_.front(); below_.Exceeds(2)) {
      const bool has_sign = scale_.type < ColumnType::kDate || scale_.type == ColumnType::kDuration;
      const int64_t least = has_sign && inner.low >= 0 ? 0 : limits.front();
      const int64_t width = std::min(reach(inner, below_), inner.low - least);
      if (width > 0) {
        const int64_t low =
            RoundestEdge(inner.low - width, inner.low - (width + 1) / 2, scale_.type);
        stretches_.insert(stretches_.begin(), {low, inner.low, std::exchange(below_, {})});
      }
    }
  }

  ColumnCounts& counts_;
  size_t column_;
  const Scale& scale_;
  double share_;
  double deviation_;
  NumberLine found_;
  std::vector<Stretch>& stretches_ = found_.stretches;
  Count below_;
  Count above_;
};

}  // namespace

double NumberLine::people() const {
  double sum = 0;
  for (const Stretch& stretch : stretches) sum += stretch.people();
  return sum;
}

int64_t NumberLine::Spread(double tail) const {
  const double outside = tail * people();
  const auto inner = [&](auto end) {
    double passed = end->people();
    while (passed < outside) passed += (++end)->people();
    return *end;
  };
  return inner(stretches.rbegin()).high - inner(stretches.begin()).low;
}

NumberLine MeasureLine(ColumnCounts& counts, size_t column, const Scale& scale,
                       std::span<const int64_t> points, double share) {
  return Refiner(counts, column, scale, share).Run(points);
}

}  // namespace twofold
