#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "input/reader.h"
#include "twofold/monitor.h"

// The files of two statistical packages, through ReadStat. `dialect` is kStata or kSpss.

namespace twofold {

struct StatOptions {
  /// Overrides the file's own. Stata before version 14 does not state one.
  std::optional<std::string> encoding;
  /// Set only when the table is going to StatSink: a kept cell that holds a declared missing code
  /// then carries that code (see HideCode), instead of being empty.
  bool carry_missing_codes = false;
};

/// A labelled value's cell is its label, unless the schema describes the column by its codes.
[[nodiscard]] TableSource StatSource(const std::filesystem::path& path, Dialect dialect,
                                     const StatOptions& options);

}  // namespace twofold
