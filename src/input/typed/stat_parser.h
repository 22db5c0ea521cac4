#pragma once

#include <readstat.h>

#include <functional>
#include <optional>
#include <string>

#include "formats/table_info.h"

namespace twofold {

/// One pass of ReadStat over a file, with handlers that may throw.
struct StatParser {
  std::string path;
  Dialect dialect = Dialect::kStata;
  std::optional<std::string> encoding;

  /// The columns as the file declares them, and the number of rows: 0 if it does not say.
  [[nodiscard]] TableInfo Describe(uint64_t& rows) const;

  /// Calls `take` for each value, row by row.
  void ReadValues(const std::function<void(readstat_variable_t*, readstat_value_t)>& take) const;
};

/// Appends a stored value as ValueLabel::code spells it; nothing for the plain missing value.
void SpellCode(readstat_value_t value, std::string& out);

}  // namespace twofold
