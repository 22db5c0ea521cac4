#include "privacy/mechanism/account.h"

#include <stdexcept>
#include <utility>

namespace twofold {

Account::Account(long double rho, double delta, size_t thresholds)
    : rho_(rho), delta_(delta), thresholds_(thresholds) {}

Account::Account(Account&& other) noexcept
    : rho_(std::exchange(other.rho_, 0)),
      delta_(std::exchange(other.delta_, 0)),
      thresholds_(std::exchange(other.thresholds_, 0)),
      spent_(other.spent_),
      thresholds_spent_(other.thresholds_spent_) {}

Gaussian Account::Spend(long double share) {
  const Gaussian noise = Quote(share);
  if (!noise.Valid() || spent_ + noise.Rho() > rho_)
    throw std::logic_error("a table asked for more ρ than is left");
  spent_ += noise.Rho();
  return noise;
}

uint64_t Account::SpendThreshold(const Gaussian& noise) {
  if (thresholds_spent_ >= thresholds_)
    throw std::logic_error("a threshold asked for more δ than is left");
  ++thresholds_spent_;
  return noise.Beyond(delta_ / static_cast<long double>(thresholds_));
}

}  // namespace twofold
