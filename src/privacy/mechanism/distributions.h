#pragma once

// Boost's distributions are slow to compile, so everybody reaches them through this file.

namespace twofold {

/// The chance that a beta variable with the shapes `a` and `b` is below `x`.
[[nodiscard]] double BetaBelow(double a, double b, double x);

/// The number that such a variable falls below, or above, with the chance `tail`.
[[nodiscard]] double BetaLowerQuantile(double a, double b, double tail);
[[nodiscard]] double BetaUpperQuantile(double a, double b, double tail);

/// The number that Student's t exceeds with the chance `tail`.
[[nodiscard]] double StudentUpperQuantile(double freedom, double tail);

/// The number that a standard normal variable falls below with this chance.
[[nodiscard]] double NormalQuantile(double chance);

}  // namespace twofold
