#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "formats/table_info.h"
#include "formats/typed/spelling.h"

// How Stata and SPSS store values. The reader and the writer both follow this.

namespace twofold {

/// ColumnInfo::type of a column whose stored codes are text. Others are "integer", "float" or
/// "double".
inline constexpr std::string_view kStringType = "string";

// Stata keeps the top of each integer type for its missing values.
inline constexpr double kMaxStataByte = 100;
inline constexpr double kMaxStataInt = 32'740;
inline constexpr double kMaxStataLong = 2'147'483'620;

/// "Stata" or "SPSS".
[[nodiscard]] std::string_view PackageName(Dialect dialect);

/// Stata's ".a" to ".z".
[[nodiscard]] inline bool IsTag(std::string_view code) {
  return code.size() == 2 && code[0] == '.' && code[1] >= 'a' && code[1] <= 'z';
}

/// Whether `range` takes in `code`, compared as numbers if all three are.
[[nodiscard]] bool Covers(const MissingRange& range, std::string_view code);

/// Dates and times are numbers, told apart by their display format alone.
[[nodiscard]] std::optional<Storage> TimeStorage(Dialect dialect, std::string_view format);
[[nodiscard]] Instant ToInstant(double stored, Dialect dialect, Storage storage);
[[nodiscard]] double FromInstant(Instant instant, Dialect dialect, Storage storage);

/// Spells a code in spaces and tabs, a bit each. Every step takes a blank cell for missing, and
/// passes a kept cell on as it is, so the writer can tell "refused" from "does not know".
[[nodiscard]] std::string HideCode(std::string_view code);
[[nodiscard]] std::optional<std::string> HiddenCode(std::string_view cell);

}  // namespace twofold
