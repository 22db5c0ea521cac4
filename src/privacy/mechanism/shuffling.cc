// README.md states the two distributions whose distance is bounded here. Every approximation errs
// toward more loss.

#include "privacy/mechanism/shuffling.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "privacy/mechanism/distributions.h"

namespace twofold {
namespace {

constexpr double kStepsInOne = 1e4;
/// Beyond this, fewer than one in 10^12 people is a clone, so no table gains anything.
constexpr double kMostLocal = 28;
/// The part of δ that is set aside for the rounding of doubles, which is far smaller.
constexpr double kRoundingAllowance = 1e-4;

/// The chance that a binomial count is at least `least`.
double AtLeast(double least, double trials, double chance) {
  if (least <= 0 || least > trials) return least <= 0 ? 1 : 0;
  return BetaBelow(least, trials - least + 1, chance);
}

/// The chance that the number of clones lies from `least` up to the next range's.
struct CloneRange {
  double least;
  double chance;
};

/// A further clone is post-processing, so a range may count as its least number.
std::vector<CloneRange> CloneRanges(double others, double rate) {
  constexpr double kMostRanges = 512;
  const double mean = others * rate;
  const double deviation = std::sqrt(mean * (1 - rate));
  const double first = std::max(1.0, std::floor(mean - 8 * deviation - 8));
  const double last = std::clamp(std::ceil(mean + 4 * deviation + 8), 0.0, others);
  const double width = std::max(1.0, std::ceil((last - first) / kMostRanges));
  // The chance of fewer clones is that of more people who are none, which keeps small tails exact.
  const auto below = [&](double clones) { return AtLeast(others - clones + 1, others, 1 - rate); };
  std::vector<CloneRange> ranges = {{0, 0}};
  double before = 0;
  for (size_t i = 0; first + static_cast<double>(i) * width <= last; ++i) {
    const double least = first + static_cast<double>(i) * width;
    const double now = below(least);
    ranges.back().chance = now - before;
    ranges.push_back({least, 0});
    before = now;
  }
  ranges.back().chance = 1 - before;
  return ranges;
}

/// The least δ at which the two distributions are (ε, δ)-close, given so many clones.
double DeltaGiven(double clones, double local, double epsilon) {
  const double truthful = 1 / (1 + std::exp(-local));
  const double untruthful = 1 / (1 + std::exp(local));
  // With B the chances of A, the first distribution exceeds e^ε times the second at a by
  // gain · B(a − 1) − cost · B(a). That is positive from `first` on, since
  // B(a − 1) / B(a) = a / (clones + 1 − a).
  const double gain = truthful - std::exp(epsilon) * untruthful;
  const double cost = std::exp(epsilon) * truthful - untruthful;
  const double first = std::min(clones, std::floor((clones + 1) * cost / (gain + cost))) + 1;
  return gain * AtLeast(first - 1, clones, 0.5) - cost * AtLeast(first, clones, 0.5);
}

}  // namespace

std::optional<double> ShuffledEpsilon(uint64_t people, double local, double delta) {
  if (people < 2 || !(local > 0 && local < kMostLocal)) return std::nullopt;
  const std::vector<CloneRange> ranges =
      CloneRanges(static_cast<double>(people - 1), std::exp(-local));
  const auto holds = [&](int64_t steps) {
    double sum = 0;
    for (const auto [least, chance] : ranges)
      sum += chance * DeltaGiven(least, local, static_cast<double>(steps) / kStepsInOne);
    return sum <= delta * (1 - kRoundingAllowance);
  };
  // The bound holds at `high`, and is not claimed at `low`.
  int64_t low = 0;
  auto high = static_cast<int64_t>(std::floor(local * kStepsInOne)) - 1;
  if (high < 1 || !holds(high)) return std::nullopt;
  while (high - low > 1) {
    const int64_t middle = (low + high) / 2;
    (holds(middle) ? high : low) = middle;
  }
  return static_cast<double>(high) / kStepsInOne;
}

uint64_t FewestToShuffle(double local) {
  if (!(local > 0 && local < kMostLocal)) return UINT64_MAX;
  // The case that nobody is a clone must by itself stay within δ, one step below `local`.
  const double alone = DeltaGiven(0, local, local - 1 / kStepsInOne);
  const double others = std::log(kShuffledDelta / alone) / std::log1p(-std::exp(-local));
  return std::max<uint64_t>(static_cast<uint64_t>(others), 1);
}

}  // namespace twofold
