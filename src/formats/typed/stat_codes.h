#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "formats/table_info.h"
#include "formats/typed/spelling.h"
#include "schema/coding.h"

// How Stata, SPSS and SAS store codes and names. The reader and the writer both follow this.

namespace twofold {

/// ColumnInfo::type of a column whose stored codes are text. Others are "integer", "float" or
/// "double".
inline constexpr std::string_view kStringType = "string";

// Stata keeps the top of each integer type for its missing values.
inline constexpr double kMaxStataByte = 100;
inline constexpr double kMaxStataInt = 32'740;
inline constexpr double kMaxStataLong = 2'147'483'620;

[[nodiscard]] inline bool IsPackage(Dialect dialect) { return dialect >= Dialect::kStata; }

/// "Stata", "SPSS" or "SAS".
[[nodiscard]] std::string_view PackageName(Dialect dialect);

/// Whether `range` takes in `code`, compared as numbers if all three are.
[[nodiscard]] bool Covers(const MissingRange& range, std::string_view code);

/// Whether a code of `column` is a kind of missing: a tag, or one that it declares as such.
[[nodiscard]] bool IsMissingCode(const ColumnInfo& column, std::string_view code);

/// The order of a codebook: numbers by size, then tags and texts.
[[nodiscard]] bool CodeBefore(std::string_view a, std::string_view b);

/// `text` as a variable's label. One that is too long loses its middle, and ends in a checksum, so
/// that different texts stay different.
[[nodiscard]] std::string AsVariableLabel(std::string_view text);

/// Spells a code in spaces and tabs, a bit each. Every step takes a blank cell for missing, and
/// passes a kept cell on as it is, so the writer can tell "refused" from "does not know".
[[nodiscard]] std::string HideCode(std::string_view code);
[[nodiscard]] std::optional<std::string> HiddenCode(std::string_view cell);

}  // namespace twofold
