#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "formats/file_format.h"
#include "input/file_opener.h"

// The files of Stata, SPSS and SAS, through ReadStat.

namespace twofold {

struct StatOptions {
  /// Overrides the file's own. Stata before version 14 and SAS's transport files do not state one.
  std::optional<std::string> encoding;
  /// Set only when the table is going to StatSink: a kept cell that holds a missing code then
  /// carries that code (see HideCode), instead of being empty.
  bool carry_missing_codes = false;
};

/// StatDecoder says what the cells are. `schema` may be null.
[[nodiscard]] std::unique_ptr<TableReader> OpenStatFile(const std::filesystem::path& path,
                                                        Format format, const StatOptions& options,
                                                        const Schema* schema,
                                                        const NoteTaker& note);

}  // namespace twofold
