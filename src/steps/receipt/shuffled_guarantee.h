#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/json_fwd.h"

namespace twofold {

/// Adds `epsilon_shuffled`, `delta_shuffled` and `shuffled_among` to the receipt or the forecast of
/// a local release, if shuffling among so many `people` with the same kept cells gains anything.
/// They come right after `epsilon_per_person`.
void AddShuffledGuarantee(uint64_t people, Json& json);

/// That guarantee, and whom it holds against, in two sentences with a `gap` between them.
/// They follow the local guarantee. Empty if `json` has none.
[[nodiscard]] std::string DescribeShuffledGuarantee(const Json& json, std::string_view gap = "\n");

}  // namespace twofold
