#pragma once

#include <array>

namespace twofold {

/// The distribution on x > 0 with density proportional to x^(shape − 1) · exp(−(x − t)² / 2): a
/// gamma prior met by a normal measurement t. Tabulated once, as corrections to Laplace's
/// approximation, so that each use costs a few operations.
class GammaPosterior {
 public:
  explicit GammaPosterior(double shape);

  struct Summary {
    double mean;
    double variance;
    /// The mode of log x, carried back to x.
    double mode;
    /// The logarithm of the integral of the density over its value at `mode`, times `mode`.
    double log_width;
  };
  [[nodiscard]] Summary At(double t) const;

  [[nodiscard]] double shape() const { return shape_; }

 private:
  static constexpr int kSteps = 96;
  static constexpr double kReach = 12;

  [[nodiscard]] double Mode(double t) const;

  struct Correction {
    double mean;
    double variance;
    double width;
  };
  double shape_;
  std::array<Correction, kSteps + 1> table_{};
};

}  // namespace twofold
