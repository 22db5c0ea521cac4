#pragma once

#include <span>

#include "base/codes.h"
#include "privacy/mechanism/channel.h"
#include "privacy/random/random.h"

namespace twofold {

/// Draws one report for each of `truths`, exactly as `channel` defines, and writes its
/// `channel.width` codes to `sets` in ascending order. No floating point is involved.
void Sample(const Channel& channel, std::span<const Code> truths, RandomStream& random, Code* sets);

}  // namespace twofold
