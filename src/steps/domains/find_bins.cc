#include "steps/domains/find_bins.h"

#include <algorithm>
#include <set>

#include "schema/scalar.h"
#include "schema/spellings.h"
#include "steps/domains/grid.h"
#include "steps/domains/number_line.h"

namespace twofold {
namespace {

/// The share of people from which a single value gets a bin to itself.
constexpr double kSpike = 0.05;

/// The usual codes, and the common values of two digits and zeros. No other number is ever set
/// apart, so a draft cannot show the exact amount that the people of one household share.
std::vector<int64_t> PointsToCount(const Scale& scale, std::span<const CommonValue> common) {
  const std::vector<int64_t> codes = UsualCodes(scale.type, scale.digits);
  std::set<int64_t> points(codes.begin(), codes.end());
  double people = 0;
  for (const CommonValue& value : common) people += value.count.people;
  for (const CommonValue& value : common) {
    const std::optional<Number> number = ParseNumber(value.text, scale.decimal);
    if (scale.type < ColumnType::kDate && number && std::abs(number->mantissa) < 100 &&
        value.count.people >= kSpike * people &&
        std::abs(number->Units(scale.digits)) < kMaxUnits / 2) {
      points.insert(number->Units(scale.digits));
    }
  }
  return {points.begin(), points.end()};
}

std::string SpellCode(int64_t units, const Scale& scale) {
  std::string text = FormatUnits(units, {.type = scale.type, .digits = scale.digits});
  if (scale.digits > 0) text.resize(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

/// Decides of each point of a line whether it is a code, a bin, or one number among others.
class PointPlacer {
 public:
  PointPlacer(const Scale& scale, NumberLine& line)
      : scale_(scale),
        points_(line.points),
        stretches_(line.stretches),
        usual_(UsualCodes(scale.type, scale.digits)),
        one_(PowerOfTen(scale.digits)),
        near_(std::max(line.Spread(0.05) / 4, 2 * one_)),
        people_(line.people()) {
    for (const auto& [point, count] : points_) people_ += count.people;
    // Below a scale that starts at zero, negative numbers are codes unless they carry it on.
    const bool run = points_.contains(-one_) && points_.contains(-2 * one_) &&
                     points_.contains(-3 * one_) && !StandsOut(-one_, 3);
    negatives_are_codes_ = scale.type < ColumnType::kDate && stretches_.front().low >= 0 && !run;
  }

  /// Returns the codes.
  std::vector<CommonValue> Run() {
    std::vector<int64_t> order;
    order.reserve(points_.size());
    for (const auto& [point, count] : points_) order.push_back(point);
    std::ranges::stable_sort(order, {}, [&](int64_t point) { return Distance(point); });
    std::set<int64_t> codes;
    for (const int64_t point : order) {
      if (IsCode(point)) {
        codes.insert(point);
      } else {
        Place(point);
      }
    }
    std::vector<CommonValue> spelled;
    spelled.reserve(codes.size());
    for (const int64_t code : codes)
      spelled.push_back({.text = SpellCode(code, scale_), .count = points_.at(code)});
    return spelled;
  }

 private:
  [[nodiscard]] int64_t Distance(int64_t point) const {
    return std::max(
        {stretches_.front().low - point, point + 1 - stretches_.back().high, int64_t{0}});
  }

  [[nodiscard]] std::vector<Stretch>::iterator Nearest(int64_t point) const {
    return std::find_if(stretches_.begin(), stretches_.end() - 1,
                        [&](const Stretch& stretch) { return point < stretch.high; });
  }

  /// Whether a point has so many `times` the people of the whole numbers around it.
  [[nodiscard]] bool StandsOut(int64_t point, double times) const {
    const auto nearest = Nearest(point);
    // The stretch may be no wider than the point, which it does not count.
    const auto first = nearest - (nearest != stretches_.begin() ? 1 : 0);
    const auto last = nearest + (nearest + 1 != stretches_.end() ? 2 : 1);
    const double density = std::ranges::max_element(first, last, {}, &Stretch::density)->density();
    return points_.at(point).people >= times * std::max(density * static_cast<double>(one_), 0.4);
  }

  [[nodiscard]] bool IsCode(int64_t point) const {
    if (!std::ranges::binary_search(usual_, point) || scale_.type == ColumnType::kDuration)
      return false;
    if (Distance(point) > (point == 0 ? 4 * near_ : near_)) return true;
    if (point < 0 && negatives_are_codes_) return true;
    return (scale_.type == ColumnType::kDate || std::abs(point) > 90 * one_) && StandsOut(point, 8);
  }

  void Place(int64_t point) {
    const Count& count = points_.at(point);
    const bool spike = count.people >= kSpike * people_ && StandsOut(point, 2);
    const int64_t low = stretches_.front().low;
    const int64_t high = stretches_.back().high;
    if (point < low) stretches_.insert(stretches_.begin(), {point, low});
    if (point >= high) stretches_.push_back({high, point + 1});
    auto at = Nearest(point);
    if (!spike) {
      at->count += count;
      return;
    }
    const Stretch whole = *at;
    const auto part = [&](int64_t from, int64_t to) {
      const double share = static_cast<double>(to - from) / static_cast<double>(whole.width() - 1);
      return Stretch{from, to, {share * whole.count.people, whole.count.variance + whole.people()}};
    };
    *at = {point, point + 1, count, /*apart=*/true};
    if (point + 1 < whole.high) at = stretches_.insert(at + 1, part(point + 1, whole.high)) - 1;
    if (whole.low < point) stretches_.insert(at, part(whole.low, point));
  }

  const Scale& scale_;
  const std::map<int64_t, Count>& points_;
  std::vector<Stretch>& stretches_;
  std::vector<int64_t> usual_;
  int64_t one_;
  /// A usual code that is further than this from the other numbers is one.
  int64_t near_;
  double people_;
  bool negatives_are_codes_ = false;
};

/// Makes one bin of the stretches at an `end`, if they hold few people and are far thinner
/// than the next one. They may be noise alone, and joined to that one they would draw its people
/// outward.
template <typename Iterator>
void SetThinEndApart(const Iterator& end, const Iterator& other_end, double few,
                     std::vector<Stretch>& stretches) {
  Stretch thin = *end;
  Iterator inner = std::next(end);
  for (; inner != other_end && !inner->apart && thin.people() + inner->people() < few; ++inner) {
    thin.low = std::min(thin.low, inner->low);
    thin.high = std::max(thin.high, inner->high);
    thin.count += inner->count;
  }
  const bool clear = thin.people() >= few && thin.count.Exceeds(4);
  if (inner == other_end || clear || 2 * thin.density() > inner->density()) return;
  thin.apart = true;
  std::erase_if(stretches, [&](auto& one) { return one.low >= thin.low && one.low < thin.high; });
  stretches.insert(std::ranges::lower_bound(stretches, thin.low, {}, &Stretch::low), thin);
}

/// Joins stretches into bins of at least `few` people each.
std::vector<Stretch> Joined(NumberLine line, double few) {
  std::vector<Stretch>& stretches = line.stretches;
  const double people = line.people();
  const double even = std::max(people / kEvenBins, few);
  const int64_t range = stretches.back().high - stretches.front().low;
  const int64_t middle = line.Spread(0.25);
  // Nobody is to be drawn from the gap between two clusters, such as bedtimes around midnight.
  for (size_t i = 1; i + 1 < stretches.size(); ++i) {
    const int64_t width = stretches[i].width();
    const double expected = std::min(stretches[i - 1].density(), stretches[i + 1].density()) *
                            static_cast<double>(width);
    const bool wide =
        3 * width > range || (10 * width > range && expected > std::max(20.0, 3 * few));
    stretches[i].apart |= wide && !stretches[i].count.Exceeds(2);
  }

  std::vector<Stretch> bins;
  double before = 0;
  for (const Stretch& next : stretches) {
    const auto is_full = [&](const Stretch& bin) {
      if (bin.people() < few) return false;
      // A long tail holds much of the mean, so each further bin takes half of what is left.
      const double outside = std::min(before - bin.people(), people - before);
      const bool tail =
          2 * (next.high - bin.low) > middle && bin.people() >= std::max(outside, people / 500);
      return tail || bin.people() + next.people() / 2 >= even;
    };
    if (bins.empty() || bins.back().apart || next.apart || is_full(bins.back())) {
      bins.push_back(next);
    } else {
      bins.back().high = next.high;
      bins.back().count += next.count;
    }
    before += next.people();
  }
  // What was left over is no bin of its own, unless it is a tail.
  if (const auto last = bins.rbegin();
      bins.size() > 1 && !last[0].apart && !last[1].apart && 2 * last[0].people() < even &&
      (last[0].people() < few || 2 * last[0].width() < last[1].width())) {
    last[1].high = last[0].high;
    last[1].count += last[0].count;
    bins.pop_back();
  }
  return bins;
}

}  // namespace

std::optional<Bins> FindBins(ColumnCounts& counts, size_t column, const Scale& scale,
                             std::span<const CommonValue> common, double share) {
  NumberLine line = MeasureLine(counts, column, scale, PointsToCount(scale, common), share);
  if (line.people() < counts.least()) {
    // Nearly everybody is at one of the points, so the commonest one starts the scale.
    const auto people = [](const auto& point) { return point.second.people; };
    const auto commonest = std::ranges::max_element(line.points, {}, people);
    if (commonest == line.points.end() || scale.type >= ColumnType::kDate) return std::nullopt;
    line.stretches = {{commonest->first, commonest->first + 1, commonest->second, true}};
    line.points.erase(commonest);
  }
  Bins bins{.missing = line.missing, .unreadable = line.unreadable};
  bins.codes = PointPlacer(scale, line).Run();
  const double few = std::max(counts.least(), 2.5 * counts.Deviation(share / 2));
  if (std::vector<Stretch>& all = line.stretches; counts.Deviation(share) > 0) {
    SetThinEndApart(all.begin(), all.end(), few, all);
    SetThinEndApart(all.rbegin(), all.rend(), few, all);
  }
  for (const Stretch& bin : Joined(std::move(line), few)) {
    if (bins.edges.empty()) bins.edges.push_back(bin.low);
    bins.edges.push_back(bin.high);
    bins.counts.push_back(bin.count);
  }
  return bins;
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
