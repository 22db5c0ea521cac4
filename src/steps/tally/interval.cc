#include <algorithm>
#include <cmath>
#include <numbers>

#include "steps/tally/estimate.h"

namespace twofold {
namespace {

double NormalTail(double deviations) { return std::erfc(deviations / std::numbers::sqrt2) / 2; }

/// The chance, at the true share `s`, of an estimate at least as surprising as this one. Surprise
/// is the likelihood ratio against the best share in [0, 1] (Feldman and Cousins, 1998), so an
/// estimate beyond an end is little evidence against shares near that end.
double ChanceOfWorse(const Share& share, double s) {
  constexpr double kTiny = 1e-15;
  const double error = std::sqrt(std::max(share.VarianceAt(s), kTiny * kTiny));
  // A count of a few reports is lumpy and skewed. Without this continuity correction, which fades
  // as the count grows, coverage falls to 84% at some shares.
  const double allowance = share.step / 2 * std::min(1.0, share.step / error);
  // From here on, distances are in standard errors.
  const double distance = std::max(0.0, std::abs(share.value - s) - allowance) / error;
  const double below = std::max(s / error, kTiny);
  const double above = std::max((1 - s) / error, kTiny);
  const double room = share.value < s ? below : above;
  const double surprise = distance <= room ? distance * distance : room * (2 * distance - room);
  const auto tail = [surprise](double end) {
    return NormalTail(surprise <= end * end ? std::sqrt(surprise) : (surprise / end + end) / 2);
  };
  return tail(below) + tail(above);
}

/// The last share on the way from `inside` to `end` at which the estimate is no surprise.
double IntervalEnd(const Share& share, double inside, double end) {
  constexpr double kMiss = 0.05;
  constexpr int kHalvings = 40;
  if (ChanceOfWorse(share, end) >= kMiss) return end;
  for (int i = 0; i < kHalvings; ++i) {
    const double middle = (inside + end) / 2;
    (ChanceOfWorse(share, middle) >= kMiss ? inside : end) = middle;
  }
  return inside;
}

}  // namespace

Share::Interval Share::Interval95() const {
  const double best = std::clamp(value, 0.0, 1.0);
  if (absent == 0 && present == 0 && sampling < 1e-15) return {best, best};
  return {IntervalEnd(*this, best, 0), IntervalEnd(*this, best, 1)};
}

}  // namespace twofold
