#pragma once

#include <string>
#include <vector>

#include "inspect/review/toml_editor.h"

// Changes to the values of a column, or to the special codes of one with bins. Its `codes`, `merge`
// and `other` stay in step.

namespace twofold {

/// A value that was merged into another becomes its own again.
void AddValue(const std::string& value, Json& column);
void RemoveValue(const std::string& value, Json& column);
void MoveValue(const std::string& value, int by, Json& column);

/// Whether unlisted cells count as missing.
[[nodiscard]] bool OtherIsMissing(const Json& column);
/// A value that is not listed is added. Null makes unlisted cells an error.
void SetOther(const Json& value, Json& column);
void SetNullable(bool nullable, Json& column);

/// One value alone is renamed. Rules, maps and suggestions that treat all of the values alike take
/// the new name. Any other is left as it is, and is then an error that its owner must settle.
void MergeValues(const Json& path, std::vector<std::string> values, const std::string& into,
                 TomlEditor& schema);

}  // namespace twofold
