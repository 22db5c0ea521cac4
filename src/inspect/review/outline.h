#pragma once

#include "inspect/review/toml_editor.h"

namespace twofold {

/// A schema as data, whether or not it is valid:
///
///     toml, document   its text, and the same as JSON
///     tables           each with its `path`, any `name`, and its `columns`
///     suggestions      the open ones of a draft, each with a `path`, a `kind` and `keys`
///
/// A column has its `path` and `name`, whether it is `described` by values, bins or a source, any
/// `remark`, and its `treatment`: "protect", "find", "keep", "drop", "id" or "size".
[[nodiscard]] Json OutlineOf(const TomlEditor& schema);

/// The paths of a schema's tables, which for one table is the empty one.
[[nodiscard]] std::vector<Json> TablePaths(const Json& document);

/// Whether the keys of a column leave its values or bins to a curator.
[[nodiscard]] bool IsLeftOpen(const Json& column);

/// The items of a list, the value alone, or nothing for null.
[[nodiscard]] Json AsList(const Json& value);

/// A string, number or Boolean as a cell would spell it.
[[nodiscard]] std::string SpellingOf(const Json& value);

}  // namespace twofold
