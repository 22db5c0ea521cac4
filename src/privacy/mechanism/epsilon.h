#pragma once

#include <cmath>

#include "base/fail.h"

namespace twofold {

/// A bound on privacy loss. Always finite and positive.
class Epsilon {
 public:
  explicit Epsilon(double value) : value_(value) {
    if (!std::isfinite(value) || value <= 0) FailUsage("ε must be a positive number.");
  }
  [[nodiscard]] double value() const { return value_; }

 private:
  double value_;
};

}  // namespace twofold
