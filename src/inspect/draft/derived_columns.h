#pragma once

#include <optional>
#include <string>

#include "inspect/draft/sampled_column.h"

namespace twofold {

/// The keys that compute `target` from `source`, as lines of TOML, if the sample shows beyond
/// chance that it follows from it: `from`, with `map` or with `bins` and `bands`.
[[nodiscard]] std::optional<std::string> FindDerivation(const SampledColumn& target,
                                                        const SampledColumn& source);

/// The bins of the time from `start` to `end`, as a line of TOML, if `end` is never earlier and
/// follows so closely that its own bins would lose that.
[[nodiscard]] std::optional<std::string> FindDuration(const SampledColumn& end,
                                                      const SampledColumn& start, size_t min_count);

}  // namespace twofold
