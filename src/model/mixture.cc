#include "model/mixture.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "model/lanes.h"
#include "model/tune.h"

namespace twofold {
namespace {

constexpr size_t kMaxGroups = 8;
// The precisions of the priors on b and a, and the correlation of u between neighbouring bins.
const double kBasePrecision = Tune("BP", 0.02);
const double kClassPrecision = Tune("CP", 4);
const double kNeighbourCorrelation = Tune("RHO", 0.7);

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

template <size_t kGroups>
double MatchPairWith(const Moments::Pair& pair, const PairState& state) {
  constexpr size_t kClasses = kGroups * kDoubles;
  const double* target = pair.targets.data();
  const double* weight = pair.weights.data();
  const double joint = pair.joint ? 1 : 0;
  double loss = 0;
  for (size_t a = pair.first.offset; a < pair.first.offset + pair.first.size; ++a) {
    std::array<Doubles, kGroups> own;
    std::array<Doubles, kGroups> weighted;
    std::array<Doubles, kGroups> slope;
#pragma GCC unroll 8
    for (size_t g = 0; g < kGroups; ++g) {
      own[g] = Load(state.centred + a * kClasses + g * kDoubles);
      weighted[g] = own[g] * Load(state.class_shares + g * kDoubles);
      slope[g] = Load(state.centred_slopes + a * kClasses + g * kDoubles);
    }
    const double share = joint * state.shares[a];
    double share_slope = 0;
    for (size_t b = pair.second.offset; b < pair.second.offset + pair.second.size; ++b) {
      const double* other = state.centred + b * kClasses;
      double* other_slope = state.centred_slopes + b * kClasses;
      Doubles product = {};
#pragma GCC unroll 8
      for (size_t g = 0; g < kGroups; ++g) product += weighted[g] * Load(other + g * kDoubles);
      const double miss = Sum(product) + share * state.shares[b] - *target++;
      const double pull = miss * *weight++;
      loss += pull * miss;
      share_slope += pull * state.shares[b];
      state.share_slopes[b] += pull * share;
#pragma GCC unroll 8
      for (size_t g = 0; g < kGroups; ++g) {
        slope[g] += pull * Load(other + g * kDoubles);
        Store(Load(other_slope + g * kDoubles) + pull * own[g], other_slope + g * kDoubles);
      }
    }
    state.share_slopes[a] += joint * share_slope;
#pragma GCC unroll 8
    for (size_t g = 0; g < kGroups; ++g)
      Store(slope[g], state.centred_slopes + a * kClasses + g * kDoubles);
  }
  return loss / 2;
}

TWOFOLD_VECTORIZED double MatchPair(const Moments::Pair& pair, const PairState& state,
                                    size_t classes) {
  return classes == 16   ? MatchPairWith<2>(pair, state)
         : classes == 32 ? MatchPairWith<4>(pair, state)
                         : MatchPairWith<kMaxGroups>(pair, state);
}

}  // namespace

MixtureLoss::MixtureLoss(const Moments& moments, size_t classes)
    : moments_(moments),
      classes_(classes),
      values_(moments.shares.size()),
      shares_(values_),
      by_class_(values_ * classes),
      centred_(values_ * classes) {
  for (const double share : moments.shares) log_shares_.push_back(std::log(share + 1e-9));
}

std::vector<double> MixtureLoss::Origin() const {
  std::vector<double> point(parameters());
  std::ranges::copy(log_shares_, &point[values_ * classes_]);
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
  const double* base = &point[values_ * classes_];
  class_shares_.assign(base + values_, base + values_ + classes_);
  Softmax(class_shares_.data(), classes_, 1);
  for (size_t v = 0; v < values_; ++v) {
    for (size_t z = 0; z < classes_; ++z)
      by_class_[v * classes_ + z] = base[v] + point[v * classes_ + z];
  }
  for (const Moments::Variable& variable : moments_.variables) {
    Softmax(&by_class_[variable.offset * classes_], variable.size, classes_);
  }
  for (size_t v = 0; v < values_; ++v) {
    const double* row = &by_class_[v * classes_];
    double share = 0;
    for (size_t z = 0; z < classes_; ++z) share += class_shares_[z] * row[z];
    for (size_t z = 0; z < classes_; ++z) centred_[v * classes_ + z] = row[z] - share;
    shares_[v] = share;
  }
}

double MixtureLoss::MatchPairs() {
  share_slopes_.assign(values_, 0);
  centred_slopes_.assign(values_ * classes_, 0);
  const PairState state{class_shares_.data(), shares_.data(), centred_.data(), share_slopes_.data(),
                        centred_slopes_.data()};
  double loss = 0;
  for (const Moments::Pair& pair : moments_.pairs) loss += MatchPair(pair, state, classes_);
  return loss;
}

void MixtureLoss::Backpropagate(std::span<double> gradient) const {
  double* base = &gradient[values_ * classes_];
  double* logits = base + values_;
  std::fill_n(base, values_ + classes_, 0);
  std::vector<double> mean(classes_);
  for (const Moments::Variable& variable : moments_.variables) {
    std::ranges::fill(mean, 0);
    for (size_t v = variable.offset; v < variable.offset + variable.size; ++v) {
      for (size_t z = 0, i = v * classes_; z < classes_; ++z, ++i) {
        gradient[i] = centred_slopes_[i] + share_slopes_[v];
        mean[z] += gradient[i] * by_class_[i];
        logits[z] += (centred_slopes_[i] / 2 + share_slopes_[v]) * centred_[i];
      }
    }
    for (size_t v = variable.offset; v < variable.offset + variable.size; ++v) {
      double sum = 0;
      for (size_t z = 0, i = v * classes_; z < classes_; ++z, ++i) {
        sum += gradient[i] = class_shares_[z] * by_class_[i] * (gradient[i] - mean[z]);
      }
      base[v] = sum;
    }
  }
  double average = 0;
  for (size_t z = 0; z < classes_; ++z) average += class_shares_[z] * logits[z];
  for (size_t z = 0; z < classes_; ++z) logits[z] = class_shares_[z] * (logits[z] - average);
}

double MixtureLoss::AddPriors(std::span<const double> point, double spread,
                              std::span<double> gradient) const {
  double loss = 0;
  const auto pull = [&](size_t i, double miss, double precision) {
    loss += precision * miss * miss / 2;
    gradient[i] += precision * miss;
  };
  const double precision = 1 / (spread * spread);
  const double step_precision = precision / (1 - kNeighbourCorrelation * kNeighbourCorrelation);
  for (const Moments::Variable& variable : moments_.variables) {
    for (size_t v = 0; v < variable.size; ++v) {
      const size_t row = (variable.offset + v) * classes_;
      for (size_t i = row; i < row + classes_; ++i) {
        if (v == 0 || v >= variable.ordered) {
          pull(i, point[i], precision);
          continue;
        }
        const double step = point[i] - kNeighbourCorrelation * point[i - classes_];
        pull(i, step, step_precision);
        gradient[i - classes_] -= kNeighbourCorrelation * step_precision * step;
      }
    }
  }
  size_t i = values_ * classes_;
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
  const auto classes = static_cast<double>(classes_);
  std::vector<double> curvature(parameters(), kClassPrecision);
  for (size_t v = 0; v < values_; ++v) {
    const double data = reach(v) * (through_pairs[v] + through_shares[v]);
    std::fill_n(&curvature[v * classes_], classes_,
                Tune("CV", 1) * data / (classes * classes) + 1 / (spread * spread));
    curvature[values_ * classes_ + v] = data + kBasePrecision;
    for (size_t z = 0; z < classes_; ++z)
      curvature[values_ * (classes_ + 1) + z] += data / (classes * classes);
  }
  return curvature;
}

}  // namespace twofold
