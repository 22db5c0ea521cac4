#include "steps/fit/mixture.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>

#include "steps/fit/lanes.h"

namespace twofold {
namespace {

static_assert(kMixtureClasses == kDoubles);
// The precisions of the priors on b and a, and the correlation of u between neighbouring bins.
constexpr double kBasePrecision = 0.02;
constexpr double kClassPrecision = 0.5;
constexpr double kNeighbourCorrelation = 0.7;
// The prior on a value's u is rounded off within this fraction of the spread, to keep it smooth.
constexpr double kRounding = 0.25;

/// e^x for x from -700 to 0, to a relative 1e-15, in a form that vectorizes.
double ExpOfNegative(double x) {
  // Adding this rounds to an integer, and leaves it in the low bits, with the exponent's bias.
  constexpr double kRounder = 0x1.8p52 + 1023;
  constexpr double kLn2High = 0x1.62e42fee00000p-1;
  constexpr double kLn2Low = 0x1.a39ef35793c76p-33;
  const double shifted = x * std::numbers::log2e + kRounder;
  const double twos = shifted - kRounder;
  const double rest = x - twos * kLn2High - twos * kLn2Low;
  double series = 1;
#pragma GCC unroll 12
  for (int n = 12; n > 0; --n) series = 1 + series * (rest * (1.0 / n));
  return series * std::bit_cast<double>(std::bit_cast<uint64_t>(shifted) << 52);
}

/// Replaces `count` rows of `kWidth` logits by their softmax down each column.
template <size_t kWidth>
void Softmax(double* rows, size_t count) {
  const auto each = [&](auto visit) {
    for (size_t v = 0; v < count; ++v) {
#pragma GCC unroll 1
      for (size_t z = 0; z < kWidth; ++z) visit(rows[v * kWidth + z], z);
    }
  };
  std::array<double, kWidth> most;
  std::array<double, kWidth> sums{};
  std::copy_n(rows, kWidth, most.begin());
  each([&](double cell, size_t z) { most[z] = cell > most[z] ? cell : most[z]; });
  each([&](double& cell, size_t z) { cell = cell - most[z] > -700 ? cell - most[z] : -700; });
  for (double& cell : std::span(rows, count * kWidth)) cell = ExpOfNegative(cell);
  each([&](double cell, size_t z) { sums[z] += cell; });
  for (double& sum : sums) sum = 1 / sum;
  each([&](double& cell, size_t z) { cell *= sums[z]; });
}

/// Stands in for marking a member function, whose clones the installed library would export.
template <typename Work>
TWOFOLD_VECTORIZED auto Vectorized(Work work) {
  return work();
}

struct PairState {
  const double* class_shares;
  const double* shares;
  const double* centred;
  double* share_slopes;
  double* centred_slopes;
};

TWOFOLD_VECTORIZED double MatchPair(const Moments::Pair& pair, const PairState& state) {
  const double* target = pair.targets.data();
  const double* weight = pair.weights.data();
  const double joint = pair.joint ? 1 : 0;
  double loss = 0;
  for (size_t a = pair.first.offset; a < pair.first.offset + pair.first.size; ++a) {
    const Doubles own = Load(state.centred + a * kMixtureClasses);
    const Doubles weighted = own * Load(state.class_shares);
    Doubles slope = {};
    const double share = joint * state.shares[a];
    double share_slope = 0;
    for (size_t b = pair.second.offset; b < pair.second.offset + pair.second.size; ++b) {
      const Doubles other = Load(state.centred + b * kMixtureClasses);
      const double miss = Sum(weighted * other) + share * state.shares[b] - *target++;
      const double pull = miss * *weight++;
      loss += pull * miss;
      share_slope += pull * state.shares[b];
      state.share_slopes[b] += pull * share;
      slope += other * pull;
      AddTo(state.centred_slopes + b * kMixtureClasses, own * pull);
    }
    state.share_slopes[a] += joint * share_slope;
    AddTo(state.centred_slopes + a * kMixtureClasses, slope);
  }
  return loss / 2;
}

}  // namespace

MixtureLoss::MixtureLoss(const Moments& moments)
    : moments_(moments),
      values_(moments.shares.size()),
      class_shares_(kMixtureClasses),
      shares_(values_),
      by_class_(values_ * kMixtureClasses),
      centred_(values_ * kMixtureClasses) {
  for (const double share : moments.shares) log_shares_.push_back(std::log(share + 1e-9));
}

std::vector<double> MixtureLoss::Origin() const {
  std::vector<double> point(parameters());
  std::ranges::copy(log_shares_, &point[values_ * kMixtureClasses]);
  return point;
}

double MixtureLoss::Evaluate(std::span<const double> point, double spread,
                             std::span<double> gradient) {
  double loss = PairError(point);
  for (size_t v = 0; v < values_; ++v) {
    const double miss = shares_[v] - moments_.shares[v];
    loss += moments_.share_weights[v] * miss * miss / 2;
    share_slopes_[v] += moments_.share_weights[v] * miss;
  }
  return loss + Vectorized([&] {
           Backpropagate(gradient);
           return AddPriors(point, spread, gradient);
         });
}

double MixtureLoss::PairError(std::span<const double> point) {
  Vectorized([&] { Expand(point); });
  return MatchPairs();
}

void MixtureLoss::Expand(std::span<const double> point) {
  const double* base = &point[values_ * kMixtureClasses];
  std::copy_n(base + values_, kMixtureClasses, class_shares_.begin());
  Softmax<1>(class_shares_.data(), kMixtureClasses);
  for (size_t v = 0, i = 0; v < values_; ++v, i += kMixtureClasses) {
    Store(Load(&point[i]) + base[v], &by_class_[i]);
  }
  for (const Moments::Variable& variable : moments_.variables) {
    Softmax<kMixtureClasses>(&by_class_[variable.offset * kMixtureClasses], variable.size);
  }
  for (size_t v = 0, i = 0; v < values_; ++v, i += kMixtureClasses) {
    const Doubles row = Load(&by_class_[i]);
    shares_[v] = Sum(row * Load(class_shares_.data()));
    Store(row + -shares_[v], &centred_[i]);
  }
}

double MixtureLoss::MatchPairs() {
  share_slopes_.assign(values_, 0);
  centred_slopes_.assign(values_ * kMixtureClasses, 0);
  const PairState state{class_shares_.data(), shares_.data(), centred_.data(), share_slopes_.data(),
                        centred_slopes_.data()};
  double loss = 0;
  for (const Moments::Pair& pair : moments_.pairs) loss += MatchPair(pair, state);
  return loss;
}

void MixtureLoss::Backpropagate(std::span<double> gradient) const {
  double* base = &gradient[values_ * kMixtureClasses];
  double* logits = base + values_;
  Doubles by_class_share = {};
  for (const Moments::Variable& variable : moments_.variables) {
    Doubles mean = {};
    for (size_t v = variable.offset; v < variable.offset + variable.size; ++v) {
      const size_t i = v * kMixtureClasses;
      const Doubles slopes = Load(&centred_slopes_[i]);
      mean += (slopes + share_slopes_[v]) * Load(&by_class_[i]);
      by_class_share += (slopes * 0.5 + share_slopes_[v]) * Load(&centred_[i]);
    }
    for (size_t v = variable.offset; v < variable.offset + variable.size; ++v) {
      const size_t i = v * kMixtureClasses;
      const Doubles slopes = Load(class_shares_.data()) * Load(&by_class_[i]) *
                             (Load(&centred_slopes_[i]) + share_slopes_[v] - mean);
      Store(slopes, &gradient[i]);
      base[v] = Sum(slopes);
    }
  }
  Store(by_class_share, logits);
  double average = 0;
  for (size_t z = 0; z < kMixtureClasses; ++z) average += class_shares_[z] * logits[z];
  for (size_t z = 0; z < kMixtureClasses; ++z) logits[z] = class_shares_[z] * (logits[z] - average);
}

double MixtureLoss::AddPriors(std::span<const double> point, double spread,
                              std::span<double> gradient) const {
  double loss = 0;
  const auto pull = [&](size_t i, double miss, double precision) {
    loss += precision * miss * miss / 2;
    gradient[i] += precision * miss;
  };
  constexpr double kCount = kMixtureClasses;
  for (const Moments::Variable& variable : moments_.variables) {
    for (size_t v = 0; v < variable.size; ++v) {
      const size_t row = (variable.offset + v) * kMixtureClasses;
      const double tie = v > 0 && v < variable.ordered ? kNeighbourCorrelation : 0;
      const size_t back = tie > 0 ? kMixtureClasses : 0;
      const double precision = 1 / (spread * spread * (1 - tie * tie));
      const Doubles step = Load(&point[row]) - Load(&point[row - back]) * tie;
      const double length =
          std::sqrt(kRounding * kRounding + precision * Sum(step * step) / kCount);
      loss += kCount * (length - kRounding);
      const Doubles slopes = step * (precision / length);
      AddTo(&gradient[row], slopes);
      if (back > 0) AddTo(&gradient[row - back], slopes * -tie);
    }
  }
  size_t i = values_ * kMixtureClasses;
  for (size_t v = 0; v < values_; ++v, ++i) pull(i, point[i] - log_shares_[v], kBasePrecision);
  for (; i < point.size(); ++i) pull(i, point[i], kClassPrecision);
  return loss;
}

std::vector<double> MixtureLoss::Curvature(double spread) const {
  // Takes a class to move each share by about its own size.
  const auto reach = [&](size_t v) {
    return std::pow(moments_.shares[v] * (1 - moments_.shares[v]), 2);
  };
  std::vector<double> through_pairs(values_);
  std::vector<double> through_shares = moments_.share_weights;
  for (const Moments::Pair& pair : moments_.pairs) {
    for (size_t i = 0; i < pair.weights.size(); ++i) {
      const size_t a = pair.first.offset + i / pair.second.size;
      const size_t b = pair.second.offset + i % pair.second.size;
      through_pairs[a] += pair.weights[i] * reach(b);
      through_pairs[b] += pair.weights[i] * reach(a);
      if (!pair.joint) continue;
      through_shares[a] += pair.weights[i] * moments_.shares[b] * moments_.shares[b];
      through_shares[b] += pair.weights[i] * moments_.shares[a] * moments_.shares[a];
    }
  }
  const auto classes = static_cast<double>(kMixtureClasses);
  std::vector<double> curvature(parameters(), kClassPrecision);
  for (size_t v = 0; v < values_; ++v) {
    const double data = reach(v) * (through_pairs[v] + through_shares[v]);
    std::fill_n(&curvature[v * kMixtureClasses], kMixtureClasses,
                data / (classes * classes) + 2 / (spread * spread));
    curvature[values_ * kMixtureClasses + v] = data + kBasePrecision;
    for (size_t z = 0; z < kMixtureClasses; ++z)
      curvature[values_ * (kMixtureClasses + 1) + z] += data / (classes * classes);
  }
  return curvature;
}

}  // namespace twofold
