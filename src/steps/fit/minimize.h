#pragma once

#include <functional>
#include <span>
#include <vector>

namespace twofold {

/// Returns the value at `point` and writes the gradient there.
using Objective = std::function<double(std::span<const double> point, std::span<double> gradient)>;

struct Stopping {
  int iterations = 100;
  /// Stop once a few iterations together gain less than this.
  double gain = 0;
  /// Stop once no slope is steeper than this, in units of the square root of its curvature.
  double slope = 0;
};

/// Moves `point` toward a local minimum with L-BFGS (Liu and Nocedal, 1989). `curvature` guesses
/// the second derivative along each axis; a rough guess already saves most iterations.
void Minimize(const Objective& objective, std::span<const double> curvature, Stopping stopping,
              std::vector<double>& point);

}  // namespace twofold
