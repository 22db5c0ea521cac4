#pragma once

#include <string>

namespace twofold {

/// A short hash of how this machine computes what StrategyRho is sensitive to: the precision of
/// `long double`, its cube roots, and the search for a minimum. A last bit that differs there can
/// change a curator's noise levels, and a key would then give fresh noise.
[[nodiscard]] std::string ArithmeticFingerprint();

}  // namespace twofold
