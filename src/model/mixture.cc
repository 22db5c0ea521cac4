#include "model/mixture.h"

#include <algorithm>
#include <cmath>

#include "model/lanes.h"

namespace twofold {
namespace {

static_assert(kMixtureClasses == kDoubles);
// The precisions of the priors on b and a, and the correlation of u between neighbouring bins.
constexpr double kBasePrecision = 0.02;
constexpr double kClassPrecision = 0.5;
constexpr double kNeighbourCorrelation = 0.7;
// The prior on a value's u is rounded off within this fraction of the spread, to keep it smooth.
constexpr double kRounding = 0.25;

/// Replaces `count` rows of `width` logits by their softmax down each column.
void Softmax(double* rows, size_t count, size_t width) {
  for (size_t z = 0; z < width; ++z) {
    double most = rows[z];
    for (size_t v = 1; v < count; ++v) most = std::max(most, rows[v * width + z]);
    double sum = 0;
    for (size_t v = 0; v < count; ++v)
      sum += rows[v * width + z] = std::exp(rows[v * width + z] - most);
    const double scale = 1 / sum;
    for (size_t v = 0; v < count; ++v) rows[v * width + z] *= scale;
  }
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
  Backpropagate(gradient);
  return loss + AddPriors(point, spread, gradient);
}

double MixtureLoss::PairError(std::span<const double> point) {
  Expand(point);
  return MatchPairs();
}

void MixtureLoss::Expand(std::span<const double> point) {
  const double* base = &point[values_ * kMixtureClasses];
  class_shares_.assign(base + values_, base + values_ + kMixtureClasses);
  Softmax(class_shares_.data(), kMixtureClasses, 1);
  for (size_t v = 0; v < values_; ++v) {
    for (size_t z = 0; z < kMixtureClasses; ++z)
      by_class_[v * kMixtureClasses + z] = base[v] + point[v * kMixtureClasses + z];
  }
  for (const Moments::Variable& variable : moments_.variables) {
    Softmax(&by_class_[variable.offset * kMixtureClasses], variable.size, kMixtureClasses);
  }
  for (size_t v = 0; v < values_; ++v) {
    const double* row = &by_class_[v * kMixtureClasses];
    double share = 0;
    for (size_t z = 0; z < kMixtureClasses; ++z) share += class_shares_[z] * row[z];
    for (size_t z = 0; z < kMixtureClasses; ++z) centred_[v * kMixtureClasses + z] = row[z] - share;
    shares_[v] = share;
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
  std::fill_n(base, values_ + kMixtureClasses, 0);
  std::vector<double> mean(kMixtureClasses);
  for (const Moments::Variable& variable : moments_.variables) {
    std::ranges::fill(mean, 0);
    for (size_t v = variable.offset; v < variable.offset + variable.size; ++v) {
      for (size_t z = 0, i = v * kMixtureClasses; z < kMixtureClasses; ++z, ++i) {
        gradient[i] = centred_slopes_[i] + share_slopes_[v];
        mean[z] += gradient[i] * by_class_[i];
        logits[z] += (centred_slopes_[i] / 2 + share_slopes_[v]) * centred_[i];
      }
    }
    for (size_t v = variable.offset; v < variable.offset + variable.size; ++v) {
      double sum = 0;
      for (size_t z = 0, i = v * kMixtureClasses; z < kMixtureClasses; ++z, ++i) {
        sum += gradient[i] = class_shares_[z] * by_class_[i] * (gradient[i] - mean[z]);
      }
      base[v] = sum;
    }
  }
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
      const auto step = [&](size_t i) { return point[i] - tie * point[i - back]; };
      double squares = 0;
      for (size_t i = row; i < row + kMixtureClasses; ++i) squares += step(i) * step(i);
      const double length = std::sqrt(kRounding * kRounding + precision * squares / kCount);
      loss += kCount * (length - kRounding);
      for (size_t i = row; i < row + kMixtureClasses; ++i) {
        const double slope = precision / length * step(i);
        gradient[i] += slope;
        gradient[i - back] -= tie * slope;
      }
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
