#include "steps/fit/gamma_posterior.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace twofold {

GammaPosterior::GammaPosterior(double shape) : shape_(shape) {
  for (int step = 0; step <= kSteps; ++step) {
    const double t = kReach * (2.0 * step / kSteps - 1);
    const double mode = Mode(t);
    const double spread = 1 / std::sqrt(mode * mode + shape);
    // Integrates over s = log(x / mode) = scale · sinh(y), whose steps grow along the long tail.
    const double scale = std::min(spread, 1.0);
    constexpr double kStep = 0.125;
    double mass = 0;
    double first = 0;
    double second = 0;
    for (int node = -56; node <= 28; ++node) {
      const double s = scale * std::sinh(node * kStep);
      const double ratio = std::exp(s);
      const double gap = mode * (ratio - 1);
      const double weight = std::exp(shape * s - gap * (gap / 2 + mode - t)) * scale *
                            std::cosh(node * kStep) * kStep;
      mass += weight;
      first += weight * ratio;
      second += weight * ratio * ratio;
    }
    first /= mass;
    table_[step] = {first, (second / mass - first * first) / (spread * spread),
                    mass / (spread * std::sqrt(2 * std::numbers::pi))};
  }
}

double GammaPosterior::Mode(double t) const {
  const double root = std::sqrt(t * t + 4 * shape_);
  return t > 0 ? (t + root) / 2 : 2 * shape_ / (root - t);
}

GammaPosterior::Summary GammaPosterior::At(double t) const {
  const double place = (std::clamp(t / kReach, -1.0, 1.0) + 1) / 2 * kSteps;
  const int step = std::min(static_cast<int>(place), kSteps - 1);
  const double mode = Mode(t);
  const double curvature = mode * mode + shape_;
  // Above the table the corrections fade; below it the distribution is a gamma, and they stay.
  const double edge = t > kReach ? Mode(kReach) : mode;
  const double fade = (edge * edge + shape_) / curvature;
  const auto correction = [&](double Correction::* field) {
    return 1 + fade * (std::lerp(table_[step].*field, table_[step + 1].*field, place - step) - 1);
  };
  return {mode * correction(&Correction::mean),
          mode * mode / curvature * correction(&Correction::variance), mode,
          std::log(correction(&Correction::width) * std::sqrt(2 * std::numbers::pi / curvature))};
}

}  // namespace twofold
