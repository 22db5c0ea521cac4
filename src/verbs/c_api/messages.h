#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "verbs/run.h"

// The JSON that twofold/c_api.h describes.

namespace twofold {

/// It refers to `json` and `frames`, which must outlive it. Anything wrong is a usage error, in
/// which the values of a switch are called `truth`.
[[nodiscard]] Request RequestFromJson(const Json& json, std::span<const Frame> frames,
                                      std::string_view truth);

/// `give` gets each table, in the order of their numbers.
[[nodiscard]] Json ResultToJson(Result result, const std::function<void(Frame)>& give);

}  // namespace twofold
