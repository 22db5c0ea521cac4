#include "model/minimize.h"

#include <lbfgs.h>

#include <algorithm>
#include <cmath>
#include <exception>
#include <limits>
#include <memory>
#include <new>

namespace twofold {
namespace {

constexpr size_t kPatience = 5;

/// liblbfgs sees each axis scaled to unit curvature, and may not be unwound by an exception.
struct Search {
  const Objective& objective;
  Stopping stopping;
  std::vector<double>& best;
  std::vector<double> scale;
  std::vector<double> point;
  std::vector<double> history;
  double best_value = std::numeric_limits<double>::infinity();
  std::exception_ptr error;

  double Evaluate(const double* scaled, std::span<double> gradient) {
    for (size_t i = 0; i < point.size(); ++i) point[i] = scaled[i] * scale[i];
    double value = std::numeric_limits<double>::quiet_NaN();
    try {
      if (!error) value = objective(point, gradient);
    } catch (...) {
      error = std::current_exception();
    }
    if (!std::isfinite(value)) return std::numeric_limits<double>::max();
    for (size_t i = 0; i < point.size(); ++i) gradient[i] *= scale[i];
    if (value < best_value) {
      best_value = value;
      best = point;
    }
    return value;
  }

  bool Done(double value) {
    history.push_back(value);
    return error || (history.size() > kPatience &&
                     history[history.size() - 1 - kPatience] - value < stopping.gain);
  }
};

}  // namespace

void Minimize(const Objective& objective, std::span<const double> curvature, Stopping stopping,
              std::vector<double>& point) {
  if (point.empty()) return;
  // Builds of liblbfgs with SSE need a multiple of 16 aligned variables.
  const int count = static_cast<int>((point.size() + 15) / 16 * 16);
  const std::unique_ptr<double[], void (*)(double*)> scaled(lbfgs_malloc(count), lbfgs_free);
  if (!scaled) throw std::bad_alloc();
  Search search{.objective = objective, .stopping = stopping, .best = point, .point = point};
  std::fill_n(scaled.get(), count, 0);
  for (size_t i = 0; i < point.size(); ++i) {
    search.scale.push_back(1 / std::sqrt(curvature[i]));
    scaled[i] = point[i] / search.scale[i];
  }
  lbfgs_parameter_t parameters;
  lbfgs_parameter_init(&parameters);
  parameters.max_iterations = stopping.iterations;
  parameters.epsilon = 0;
  parameters.max_linesearch = 12;
  const auto evaluate = [](void* self, const double* x, double* gradient, int size, double) {
    auto& state = *static_cast<Search*>(self);
    std::fill_n(gradient, size, 0);
    return state.Evaluate(x, {gradient, state.point.size()});
  };
  const auto progress = [](void* self, const double*, const double*, double value, double, double,
                           double, int, int, int) {
    return static_cast<int>(static_cast<Search*>(self)->Done(value));
  };
  // However the search ends, `point` holds the best that it saw.
  lbfgs(count, scaled.get(), nullptr, evaluate, progress, &search, &parameters);
  if (search.error) std::rethrow_exception(search.error);
}

}  // namespace twofold
