#include "steps/fit/mixture_loss.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "steps/fit/mixture_kernels.h"
#include "steps/fit/tuning.h"

namespace twofold {

MixtureLoss::MixtureLoss(const Moments& moments, size_t classes)
    : moments_(moments), classes_(classes), values_(moments.shares.size()) {
  for (const double share : moments.shares) log_shares_.push_back(std::log(share + 1e-9));
  state_.class_shares.resize(classes);
  state_.effects.resize(values_ * classes);
  state_.by_class.resize(values_ * classes);
  state_.shares.resize(values_);
  size_t layer = 0;
  for (const Moments::Table& table : moments.tables) {
    const size_t rows = table.variables[table.variables.size() - 2].size;
    layer = std::max(layer, rows * (2 * classes + table.variables.back().size));
  }
  for (const Moments::Group& group : moments.groups) {
    state_.chances.resize(std::max(state_.chances.size(), group.counts.size() + kClassStep), 1);
    layer = std::max({layer, 2 * classes * group.variables.size(), state_.chances.size()});
  }
  state_.scratch.resize(2 * classes + layer);
}

std::vector<double> MixtureLoss::Origin() const {
  std::vector<double> point(parameters());
  std::ranges::copy(log_shares_, &point[values_ * classes_]);
  return point;
}

double MixtureLoss::TableError(std::span<const double> point) {
  const std::span<const double> logits = point.last(classes_);
  const double most = std::ranges::max(logits);
  double sum = 0;
  for (size_t z = 0; z < classes_; ++z)
    sum += state_.class_shares[z] = std::exp(std::max(logits[z] - most, -50.0));
  for (double& share : state_.class_shares) share /= sum;
  state_.class_slopes.assign(classes_, 0);
  state_.slopes.assign(values_ * classes_, 0);
  state_.share_slopes.assign(values_, 0);
  return MatchMoments(moments_, point.data(), state_);
}

double MixtureLoss::Evaluate(std::span<const double> point, double prior_scale,
                             std::span<double> gradient) {
  double loss = TableError(point);
  const auto add_square = [&](double miss, double weight, double& slope) {
    loss += weight * miss * miss / 2;
    slope += weight * miss;
  };
  for (size_t v = 0; v < values_; ++v) {
    add_square(state_.shares[v] - moments_.shares[v], moments_.share_weights[v],
               state_.share_slopes[v]);
  }
  loss += GradientOfEffects(moments_, point.data(), prior_scale, state_, gradient.data());

  size_t i = values_ * classes_;
  for (size_t v = 0; v < values_; ++v, ++i)
    add_square(point[i] - log_shares_[v], tuning::kBasePrecision, gradient[i]);
  const Aligned<double>& pi = state_.class_shares;
  const double mean = std::inner_product(pi.begin(), pi.end(), state_.class_slopes.begin(), 0.0);
  for (size_t z = 0; z < classes_; ++z, ++i) {
    gradient[i] = pi[z] * (state_.class_slopes[z] - mean);
    add_square(point[i], tuning::kClassPrecision, gradient[i]);
  }
  return loss;
}

std::vector<double> MixtureLoss::Curvature(double prior_scale) const {
  // The diagonal of Gauss and Newton's approximation, if a class moves each share by its own size.
  const auto square = [](double x) { return x * x; };
  const auto reach = [&](size_t v) {
    return square(moments_.shares[v] * (1 - moments_.shares[v]));
  };
  std::vector<double> weights = moments_.share_weights;
  for (const Moments::Table& table : moments_.tables) {
    std::vector<size_t> values(table.variables.size());
    for (size_t cell = 0; cell < table.weights.size(); ++cell) {
      for (size_t i = values.size(), rest = cell; i-- > 0; rest /= table.variables[i].size) {
        values[i] = table.variables[i].offset + rest % table.variables[i].size;
      }
      for (const size_t v : values) {
        double weight = table.weights[cell];
        for (const size_t other : values) {
          if (other != v)
            weight *= reach(other) + (table.joint ? square(moments_.shares[other]) : 0);
        }
        weights[v] += weight;
      }
    }
  }
  for (const auto& [variable, offset, runs] : moments_.joinings) {
    for (size_t v = 0; v < runs.size(); ++v) {
      // The values of a run tend to move together.
      const size_t run = offset + runs[v];
      weights[variable.offset + v] +=
          weights[run] * moments_.shares[run] / (moments_.shares[variable.offset + v] + 1e-12);
    }
  }
  for (const Moments::Group& group : moments_.groups) {
    for (const Moments::Variable& variable : group.variables) {
      const double strays = (1 - group.gain) / static_cast<double>(variable.size);
      for (size_t v = variable.offset; v < variable.offset + variable.size; ++v) {
        weights[v] +=
            group.people * square(group.gain) / (strays + group.gain * moments_.shares[v]);
      }
    }
  }
  const auto classes = static_cast<double>(classes_);
  const double prior = 2 * tuning::kEffectWeight / (classes * square(prior_scale));
  std::vector<double> curvature(parameters(), tuning::kClassPrecision);
  for (size_t v = 0; v < values_; ++v) {
    const double data = reach(v) * weights[v];
    std::fill_n(&curvature[v * classes_], classes_, data / square(classes) + prior);
    curvature[values_ * classes_ + v] = data + tuning::kBasePrecision;
    for (double& logit : std::span(curvature).last(classes_)) logit += data / square(classes);
  }
  for (const Moments::Basis& basis : moments_.bases) {
    for (size_t m = 0; m < basis.bins; ++m) {
      double data = 0;
      for (size_t v = 0; m < basis.shapes() && v < basis.bins; ++v) {
        data += square(basis.effects[v * basis.shapes() + m]) * reach(basis.offset + v) *
                weights[basis.offset + v];
      }
      std::fill_n(&curvature[(basis.offset + m) * classes_], classes_,
                  data / square(classes) + prior);
    }
  }
  return curvature;
}

}  // namespace twofold
