#pragma once

#include <cstdint>
#include <optional>

namespace twofold {

/// The δ that goes with the central guarantee of a shuffled release.
inline constexpr double kShuffledDelta = 1e-9;

/// The central ε of the reports of so many `people`, each of which spends `local`, once they are in
/// a secret uniform order. It is the bound of Feldman, McMillan and Talwar (2021), rounded up to
/// four decimals. There is none unless it is below `local`.
[[nodiscard]] std::optional<double> ShuffledEpsilon(uint64_t people, double local,
                                                    double delta = kShuffledDelta);

/// With fewer people than this there is no ShuffledEpsilon at the default δ.
[[nodiscard]] uint64_t FewestToShuffle(double local);

}  // namespace twofold
