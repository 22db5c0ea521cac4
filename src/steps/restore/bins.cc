#include "steps/restore/bins.h"

#include <algorithm>
#include <cmath>

#include "schema/spellings.h"
#include "steps/restore/slopes.h"

namespace twofold {
namespace {

int64_t DivideUp(int64_t number, int64_t by) { return number / by + (number % by > 0 ? 1 : 0); }

}  // namespace

BinDraws::BinDraws(const Schema& schema, size_t c, std::span<const double> shares,
                   uint64_t people) {
  const Column& column = schema.columns[c];
  reserved_ = ReservedUnits(column, schema.missing);
  std::vector<double> widths;
  std::vector<double> masses;
  for (size_t bin = 0; bin < column.bin_count(); ++bin) {
    const int64_t low = column.bins[bin];
    const int64_t high = column.bins[bin + 1];
    const int64_t step = column.round_to;
    const Points round{DivideUp(low, step) * step, step,
                       DivideUp(high, step) - DivideUp(low, step)};
    const auto inside = [&](int64_t units) { return units >= low && units < high; };
    // A bin without any other number has to give a reserved one.
    if (std::ranges::count_if(reserved_, inside) == high - low) std::erase_if(reserved_, inside);
    const auto taken = std::ranges::count_if(
        reserved_, [&](int64_t units) { return inside(units) && units % step == 0; });
    bins_.push_back(round.count > taken ? round : Points{low, 1, high - low});
    widths.push_back(static_cast<double>(high - low));
    // Half a person more keeps an empty bin from having no level at all.
    masses.push_back(shares[bin] * static_cast<double>(people) + 0.5);
  }
  const std::vector<double> rises = BinSlopes(widths, masses);
  for (size_t bin = 0; bin < bins_.size(); ++bin) {
    if (bins_[bin].count > 1 && std::abs(rises[bin]) > 1e-6) bins_[bin].rise = rises[bin];
  }
}

bool BinDraws::IsReserved(int64_t units) const {
  return std::ranges::binary_search(reserved_, units);
}

int64_t BinDraws::DrawSloped(const Points& points, RandomStream& random) const {
  // A steep bin may have nearly all its weight on a reserved number.
  constexpr int kSlopedTries = 16;
  for (int tries = 0;; ++tries) {
    uint64_t i = 0;
    if (points.rise == 0 || tries >= kSlopedTries) {
      i = random.Below(points.count);
    } else {
      const double fall = -std::abs(points.rise);
      const double along = std::log1p(random.Uniform() * std::expm1(fall)) / fall;
      const uint64_t last = points.count - 1;
      i = std::min(static_cast<uint64_t>(along * static_cast<double>(points.count)), last);
      if (points.rise > 0) i = last - i;
    }
    if (!IsReserved(points.At(i))) return points.At(i);
  }
}

std::optional<BinDraws::Number> BinDraws::Next(int64_t units, bool up) const {
  for (size_t k = 0; k < bins_.size(); ++k) {
    const size_t bin = up ? k : bins_.size() - 1 - k;
    const Points& points = bins_[bin];
    int64_t i = up ? std::max<int64_t>(DivideUp(units - points.first, points.step), 0)
                   : std::min(-DivideUp(points.first - units, points.step), points.count - 1);
    for (; i >= 0 && i < points.count; i += up ? 1 : -1) {
      if (!IsReserved(points.At(i))) return Number{points.At(i), static_cast<Code>(bin)};
    }
  }
  return std::nullopt;
}

}  // namespace twofold
