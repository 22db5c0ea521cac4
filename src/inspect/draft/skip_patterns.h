#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "inspect/draft/sampled_column.h"

namespace twofold {

/// A condition on one column, outside of which another is always missing.
struct SkipPattern {
  /// The value of `applies_if`, in TOML.
  std::string condition;
  /// The edges that the condition needs among the bins of its column.
  std::vector<int64_t> edges;
  /// The sampled rows outside the condition, and whether those are all that are missing.
  size_t skipped = 0;
  bool complete = false;
};

/// The condition on `gate` that explains much of where `target` is missing, if chance cannot.
[[nodiscard]] std::optional<SkipPattern> FindSkipPattern(const SampledColumn& target,
                                                         const SampledColumn& gate);

}  // namespace twofold
