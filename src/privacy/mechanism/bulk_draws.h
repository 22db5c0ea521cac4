#pragma once

#include <cstdint>
#include <span>

#include "privacy/random/random.h"

namespace twofold {

// RandomStream's Chance and Below for many people at once. A first loop, which the compiler turns
// into vector instructions, decides nearly all of them; the few left are drawn one by one.

/// Makes each of `hits` 1 with probability exactly threshold / 2^53, and otherwise 0.
void DrawChances(uint64_t threshold, RandomStream& random, std::span<uint8_t> hits);

/// Makes each of `values` exactly uniform in [0, bound), for a positive bound.
void DrawBelow(uint16_t bound, RandomStream& random, std::span<uint16_t> values);

}  // namespace twofold
