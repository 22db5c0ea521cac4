#pragma once

#include <cstdint>
#include <vector>

#include "privacy/mechanism/epsilon.h"

namespace twofold {

/// A first perturbation, as the integers that the sampler uses. All of them are over 2^53.
///
/// Subset selection reports `width` of the `size` values: the true one with probability
/// `threshold`, and the rest uniformly. A width of 1 is uniform perturbation. If `matrix` is not
/// empty, the report is instead the one value y, with probability matrix[true value][y].
struct Channel {
  uint32_t size = 2;
  uint32_t width = 1;
  uint64_t threshold = 0;
  std::vector<std::vector<uint64_t>> matrix;

  // Each of these rounds toward more noise, so that Loss() is below what was asked for.

  [[nodiscard]] static Channel Subset(uint32_t size, uint32_t width, Epsilon epsilon);
  /// Subset selection with the width of least variance.
  [[nodiscard]] static Channel BestSubset(uint32_t size, Epsilon epsilon);
  /// From positive rows that each sum to about one.
  [[nodiscard]] static Channel FromMatrix(const std::vector<std::vector<double>>& rows);

  /// Whether the integers describe a channel whose reports can be unbiased and are never certain.
  [[nodiscard]] bool Valid() const;

  /// The logarithm of the worst likelihood ratio: the channel's exact ε.
  [[nodiscard]] long double Loss() const;

  /// The probability that a report holds the true value, and that it holds a given other one.
  [[nodiscard]] double hit() const;
  [[nodiscard]] double stray() const;

  /// The likelihood of a value outside the reported set over that of one inside: e^-ε.
  [[nodiscard]] double outside_likelihood() const;

  /// The probability of report y for true value x, at [x][y]. For a width of 1.
  [[nodiscard]] std::vector<std::vector<double>> Probabilities() const;
};

/// The inverse of a square matrix, or an empty one if it is singular or nearly so.
[[nodiscard]] std::vector<std::vector<double>> Invert(const std::vector<std::vector<double>>& rows);

}  // namespace twofold
