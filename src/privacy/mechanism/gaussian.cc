#include "privacy/mechanism/gaussian.h"

#include <algorithm>
#include <bit>
#include <boost/multiprecision/cpp_int.hpp>
#include <cmath>
#include <numbers>

namespace twofold {
namespace {

using Wide = __uint128_t;

/// Exactly uniform in [0, bound), by rejection.
Wide WideBelow(Wide bound, RandomStream& random) {
  const auto high = static_cast<uint64_t>(bound >> 64);
  if (high == 0) return random.Below(static_cast<uint64_t>(bound));
  while (true) {
    const Wide upper = random.Below(high + 1);
    const Wide drawn = upper << 64 | random.Next<uint64_t>();
    if (drawn < bound) return drawn;
  }
}

/// True with probability exp(−γ), for γ = `above` / `below` from 0 to 1 (their algorithm 1). Trial
/// k succeeds with probability γ / k, and the first failure is odd with probability Σ (−γ)^k / k!.
bool ChanceOfExp(Wide above, Wide below, RandomStream& random) {
  uint64_t k = 1;
  while (WideBelow(below, random) < above && random.Below(k) == 0) ++k;
  return k % 2 == 1;
}

/// An integer y with probability in proportion to exp(−|y| / scale) (their algorithm 2).
int64_t DrawLaplace(uint64_t scale, RandomStream& random) {
  while (true) {
    uint64_t size = random.Below(scale);
    if (!ChanceOfExp(size, scale, random)) continue;
    while (ChanceOfExp(1, 1, random)) size += scale;
    const bool negative = random.Below(2) == 1;
    if (negative && size == 0) continue;
    return negative ? -static_cast<int64_t>(size) : static_cast<int64_t>(size);
  }
}

}  // namespace

Gaussian Gaussian::Costing(long double rho) {
  // The margin is far above the rounding error of the logarithms that gave `rho`.
  const long double wanted = kUnit / rho * (1 + 1e-12L);
  if (!(wanted >= 0 && wanted < kMostUnits)) return {};
  const auto least = static_cast<uint64_t>(wanted) + 1;
  // Rounded up to 20 binary digits, it is the same however a machine rounds those logarithms.
  const uint64_t step = std::bit_ceil((least >> 20) + 1);
  return {(least + step - 1) / step * step};
}

uint64_t Gaussian::Beyond(long double chance) const {
  const long double twice = 2.0L * units / kUnit;
  const auto weight = [&](long double y) { return std::exp(-y * y / twice); };
  // All weights add up to at least 1, and to at least σ√(2π) (their fact 19). The margin is far
  // above the rounding of this sum.
  const long double allowed =
      chance * std::max(1.0L, std::sqrt(std::numbers::pi_v<long double> * twice)) * (1 - 1e-9L);
  // From y on, each weight is at most e^(−2y / 2σ²) of the one before, which bounds the far tail.
  auto y = static_cast<uint64_t>(std::sqrt(twice * (14 - std::log(chance)))) + 2;
  long double tail = weight(y) / -std::expm1(-2 * static_cast<long double>(y) / twice);
  while (y > 1 && tail + weight(y - 1) <= allowed) tail += weight(--y);
  return y;
}

int64_t Gaussian::Draw(RandomStream& random) const {
  using boost::multiprecision::uint256_t;
  // Any positive t gives the same distribution, and ⌊σ⌋ + 1 rejects least. A square root is
  // correctly rounded on every machine.
  const auto t = static_cast<uint64_t>(std::sqrt(variance())) + 1;
  while (true) {
    // A Laplace draw is accepted with probability exp(−γ), for γ = (|y| − σ²/t)² / 2σ².
    const int64_t y = DrawLaplace(t, random);
    const Wide scaled = Wide{static_cast<uint64_t>(std::abs(y))} * t * kUnit;
    const uint256_t gap = scaled > units ? scaled - units : units - scaled;
    const Wide below = Wide{2} * units * kUnit * t * t;
    uint256_t above = gap * gap;
    // exp(−γ) is exp(−1) for each whole unit of γ, times that of the rest.
    while (above > below && ChanceOfExp(1, 1, random)) above -= below;
    if (above <= below && ChanceOfExp(static_cast<Wide>(above), below, random)) return y;
  }
}

}  // namespace twofold
