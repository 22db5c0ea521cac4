#include "steps/fit/minimize.h"

#include <lbfgs.h>

#include <algorithm>
#include <cmath>
#include <exception>
#include <limits>
#include <memory>
#include <new>
#include <utility>

namespace twofold {
namespace {

constexpr size_t kPatience = 5;

/// liblbfgs sees each axis scaled to the same curvature, and may not be unwound by an exception.
struct Search {
  const Objective& objective;
  std::span<const double> curvature;
  Stopping stopping;
  std::vector<double>& best;
  std::vector<double> scale;
  std::vector<double> point;
  std::vector<double> gradient;
  double value = 0;
  std::vector<double> history;
  double best_value = std::numeric_limits<double>::infinity();
  std::exception_ptr error;
  /// Whether `value` and `gradient` are those of the start, which liblbfgs has yet to ask for.
  bool at_start = true;

  double Evaluate(const double* scaled, double* scaled_gradient) {
    if (!std::exchange(at_start, false)) {
      for (size_t i = 0; i < point.size(); ++i) point[i] = scaled[i] * scale[i];
      value = std::numeric_limits<double>::quiet_NaN();
      try {
        if (!error) value = objective(point, gradient);
      } catch (...) {
        error = std::current_exception();
      }
    }
    if (!std::isfinite(value)) return std::numeric_limits<double>::max();
    for (size_t i = 0; i < point.size(); ++i) scaled_gradient[i] = gradient[i] * scale[i];
    if (value < best_value) {
      best_value = value;
      best = point;
    }
    return value;
  }

  [[nodiscard]] bool Level() const {
    for (size_t i = 0; i < point.size(); ++i) {
      if (gradient[i] * gradient[i] > stopping.slope * stopping.slope * curvature[i]) return false;
    }
    return true;
  }

  bool Done() {
    history.push_back(value);
    return error || Level() ||
           (history.size() > kPatience &&
            history[history.size() - 1 - kPatience] - value < stopping.gain);
  }
};

}  // namespace

void Minimize(const Objective& objective, std::span<const double> curvature, Stopping stopping,
              std::vector<double>& point) {
  Search search{.objective = objective,
                .curvature = curvature,
                .stopping = stopping,
                .best = point,
                .point = point,
                .gradient = std::vector<double>(point.size())};
  search.value = objective(point, search.gradient);
  if (search.Level()) return;
  // The first step of liblbfgs has length one. In these units that is Newton's step.
  double newton = 0;
  for (size_t i = 0; i < point.size(); ++i) {
    newton += search.gradient[i] * search.gradient[i] / curvature[i];
  }
  // Builds of liblbfgs with SSE need a multiple of 16 aligned variables.
  const int count = static_cast<int>((point.size() + 15) / 16 * 16);
  const std::unique_ptr<double[], void (*)(double*)> scaled(lbfgs_malloc(count), lbfgs_free);
  if (!scaled) throw std::bad_alloc();
  std::fill_n(scaled.get(), count, 0);
  for (size_t i = 0; i < point.size(); ++i) {
    search.scale.push_back(std::sqrt(newton / curvature[i]));
    scaled[i] = point[i] / search.scale[i];
  }
  lbfgs_parameter_t parameters;
  lbfgs_parameter_init(&parameters);
  parameters.max_iterations = stopping.iterations;
  parameters.epsilon = 0;
  parameters.max_linesearch = 12;
  const auto evaluate = [](void* self, const double* x, double* gradient, int size, double) {
    std::fill_n(gradient, size, 0);
    return static_cast<Search*>(self)->Evaluate(x, gradient);
  };
  const auto progress = [](void* self, const double*, const double*, double, double, double, double,
                           int, int,
                           int) { return static_cast<int>(static_cast<Search*>(self)->Done()); };
  // However the search ends, `point` holds the best that it saw.
  lbfgs(count, scaled.get(), nullptr, evaluate, progress, &search, &parameters);
  if (search.error) std::rethrow_exception(search.error);
}

}  // namespace twofold
