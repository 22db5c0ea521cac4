#pragma once

#include <cstdint>

#include "privacy/random/random.h"

namespace twofold {

/// The discrete Gaussian distribution: an integer y has probability in proportion to
/// exp(−y² / 2σ²). It is given by an integer, as the sampler uses it.
struct Gaussian {
  static constexpr uint64_t kUnit = uint64_t{1} << 16;
  /// JSON carries every number up to this exactly.
  static constexpr uint64_t kMostUnits = uint64_t{1} << 53;

  /// σ² is `units` / `kUnit`.
  uint64_t units = 0;

  /// The least noise that costs a table at most `rho`. It is not Valid if `rho` is too small.
  [[nodiscard]] static Gaussian Costing(long double rho);
  [[nodiscard]] bool Valid() const { return units >= 1 && units <= kMostUnits; }

  /// σ². The distribution's own variance is never more, and is within 1e-6 of it from σ = 1 on.
  [[nodiscard]] double variance() const { return static_cast<double>(units) / kUnit; }

  /// What this noise on each cell of one table costs, in zero-concentrated differential privacy.
  /// Replacing a person moves two cells by one, so Δ² = 2, and ρ = Δ² / 2σ² = 1 / σ².
  [[nodiscard]] long double Rho() const { return static_cast<long double>(kUnit) / units; }

  /// The least positive whole number that a draw reaches with probability at most `chance`. It is
  /// from the sum of this distribution's own tail, and errs upward.
  [[nodiscard]] uint64_t Beyond(long double chance) const;

  /// An exact draw, in integers alone (Canonne, Kamath and Steinke, 2020, algorithm 3).
  [[nodiscard]] int64_t Draw(RandomStream& random) const;
};

}  // namespace twofold
