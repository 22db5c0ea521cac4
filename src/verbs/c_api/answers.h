#pragma once

#include <functional>
#include <string_view>

#include "verbs/run.h"

// The JSON of results and messages, which twofold/c_api.h describes.

namespace twofold {

using StreamTaker = std::function<void(ArrowOwned<ArrowArrayStream>)>;

/// `give` gets each stream, in the order of their numbers.
[[nodiscard]] Json ResultToJson(Result result, const OptionSpelling& spell,
                                const StreamTaker& give);

[[nodiscard]] Json MessageToJson(std::string_view kind, const Message& message);

/// Options in backquotes, with `on` or `off` after a switch: `max_rows`, `header=false`.
[[nodiscard]] OptionSpelling AsKeywords(std::string on, std::string off);

}  // namespace twofold
