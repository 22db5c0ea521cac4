#pragma once

#include "output/tables/writer.h"
#include "privacy/random/key.h"

namespace twofold {

/// Passes rows on to `sink` in an exactly uniform order, in bounded memory. The order is a
/// function of `key` and the number of rows, however they are divided into blocks.
[[nodiscard]] TableSink Shuffled(TableSink sink, const Key& key);

}  // namespace twofold
