#pragma once

#include <cstddef>
#include <cstdint>

#include "privacy/mechanism/gaussian.h"

namespace twofold {

/// A part of a curator's budget, from which noisy tables are paid for one by one. It books the
/// exact cost of the noise that it hands out, and throws std::logic_error rather than overspend. It
/// cannot be copied, since a copy would spend the same budget again.
class Account {
 public:
  /// `delta` is divided evenly among so many `thresholds`.
  explicit Account(long double rho, double delta = 0, size_t thresholds = 0);
  Account(Account&& other) noexcept;

  [[nodiscard]] long double rho() const { return rho_; }
  [[nodiscard]] double delta() const { return delta_; }
  /// The ρ of all noise handed out so far, from its integers.
  [[nodiscard]] long double spent() const { return spent_; }

  /// The noise that `share` of ρ would buy, rounded toward more noise. It is not Valid if the share
  /// is too small.
  [[nodiscard]] Gaussian Quote(long double share) const { return Gaussian::Costing(share * rho_); }
  /// Hands out that noise, for one table.
  [[nodiscard]] Gaussian Spend(long double share);
  /// Hands out one part of δ, as a margin that `noise` reaches with at most that probability.
  [[nodiscard]] uint64_t SpendThreshold(const Gaussian& noise);

 private:
  long double rho_;
  double delta_;
  size_t thresholds_;
  long double spent_ = 0;
  size_t thresholds_spent_ = 0;
};

}  // namespace twofold
