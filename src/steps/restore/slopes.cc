#include "steps/restore/slopes.h"

#include <algorithm>
#include <cmath>

namespace twofold {
namespace {

// The limits keep a noisy share from pressing a bin's numbers against one edge.
constexpr double kSteepestInside = 8;
constexpr double kSteepestRiseToEnd = 2;
// A bin that is this many times narrower than those beside it, and denser, is a heap such as
// "exactly 0". It says nothing of them. At an end there is one witness only, so it takes more.
constexpr double kHeapInside = 4;
constexpr double kHeapAtEnd = 32;
constexpr int kSlopeRounds = 24;

struct SlopedBin {
  size_t index;
  double width;
  double share;
  double rise = 0;

  [[nodiscard]] double mean_level() const { return std::log(share / width); }
};

/// The logarithm of the mean of e^(rise · x) over x in [0, 1].
double LogMeanGrowth(double rise) {
  if (std::abs(rise) < 1e-9) return 0;
  const double fall = std::abs(rise);
  return std::max(rise, 0.0) + std::log(-std::expm1(-fall) / fall);
}

double LevelBetween(const SlopedBin& a, const SlopedBin& b) {
  const auto middle = [](const SlopedBin& bin) {
    return bin.mean_level() - LogMeanGrowth(bin.rise) + bin.rise / 2;
  };
  return (middle(a) * b.width + middle(b) * a.width) / (a.width + b.width);
}

bool IsHeap(size_t i, std::span<const double> widths, std::span<const double> shares) {
  const double times = i == 0 || i + 1 == widths.size() ? kHeapAtEnd : kHeapInside;
  const auto stands_out = [&](size_t other) {
    return other >= widths.size() || (widths[other] >= times * widths[i] &&
                                      shares[i] / widths[i] > 2 * shares[other] / widths[other]);
  };
  return stands_out(i - 1) && stands_out(i + 1);
}

/// The rise of an end bin, away from its `neighbour`. `rest` is all the other bins together.
double OutwardRise(const SlopedBin& end, const SlopedBin& neighbour, const SlopedBin& rest) {
  // A tail that holds few people reaches no further, on average, than the other bins span.
  const double longest_reach = rest.width * std::max(1.0, end.share / rest.share);
  const double shortest_reach = std::min(end.width, neighbour.width) / kSteepestInside;
  double low = -end.width / shortest_reach;
  double high = end.width > 2 * longest_reach ? -end.width / longest_reach : kSteepestRiseToEnd;
  const double wanted = end.mean_level() - LevelBetween(end, neighbour);
  for (int step = 0; step < 80; ++step) {
    const double middle = (low + high) / 2;
    (LogMeanGrowth(middle) < wanted ? low : high) = middle;
  }
  return low;
}

}  // namespace

std::vector<double> BinSlopes(std::span<const double> widths, std::span<const double> shares) {
  std::vector<SlopedBin> bins;
  SlopedBin all{};
  for (size_t i = 0; i < widths.size(); ++i) {
    if (IsHeap(i, widths, shares)) continue;
    bins.push_back({i, widths[i], shares[i]});
    all.width += widths[i];
    all.share += shares[i];
  }
  const auto outward = [&](const SlopedBin& end, const SlopedBin& neighbour) {
    return OutwardRise(
        end, neighbour,
        {0, all.width - end.width, std::max(all.share - end.share, neighbour.share)});
  };
  for (int round = 0; bins.size() > 1 && round < kSlopeRounds; ++round) {
    for (size_t i = 1; i + 1 < bins.size(); ++i) {
      const double rise = LevelBetween(bins[i], bins[i + 1]) - LevelBetween(bins[i - 1], bins[i]);
      bins[i].rise = std::clamp(rise, -kSteepestInside, kSteepestInside);
    }
    bins.front().rise = -outward(bins.front(), bins[1]);
    bins.back().rise = outward(bins.back(), bins[bins.size() - 2]);
  }
  std::vector<double> rises(widths.size());
  for (const SlopedBin& bin : bins) rises[bin.index] = bin.rise;
  return rises;
}

}  // namespace twofold
