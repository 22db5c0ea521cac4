#pragma once

#include <readstat.h>

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "formats/file_format.h"

namespace twofold {

/// Sets of value labels, by name.
using LabelSets = std::map<std::string, std::vector<ValueLabel>>;

/// What a file says of itself before its rows.
struct StatDescription {
  TableInfo table;
  /// 0 if it does not say.
  uint64_t rows = 0;
  int version = 0;
  /// The bytes that each column takes in a row; 0 for Stata's strL.
  std::vector<size_t> widths;
};

/// One pass of ReadStat over a file, with handlers that may throw.
struct StatParser {
  std::string path;
  Format format = Format::kStata;
  std::optional<std::string> encoding;

  [[nodiscard]] StatDescription Describe() const;

  /// Reads the file as a catalogue of SAS formats.
  [[nodiscard]] LabelSets ReadCatalogue() const;

  /// Calls `take` for each value, row by row.
  void ReadValues(const std::function<void(readstat_variable_t*, readstat_value_t)>& take) const;
};

/// Appends a stored value as ValueLabel::code spells it; nothing for the plain missing value.
void SpellCode(readstat_value_t value, std::string& out);

}  // namespace twofold
