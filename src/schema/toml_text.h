#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/json_fwd.h"
#include "schema/schema.h"

namespace twofold {

// Pieces of a schema as its owner would type them. Text from a table is always quoted and escaped,
// so it can end neither a string nor a comment.

/// A name as a key: bare where TOML allows that.
[[nodiscard]] std::string TomlKey(std::string_view name);

/// `key = [items]` and a line break, over several lines if it is long. The items are TOML already.
[[nodiscard]] std::string TomlList(std::string_view key, const std::vector<std::string>& items);

/// The same for items that are text.
[[nodiscard]] std::string TomlTexts(std::string_view key, std::vector<std::string> texts);

/// A number, date or time in a column's units.
[[nodiscard]] std::string TomlUnits(int64_t units, const Column& column);

/// The `bins` of a column.
[[nodiscard]] std::string TomlBins(const Column& column);

/// How a rule names a code: by its value or special code, by the lower edge of its bin, or as ""
/// for missing.
[[nodiscard]] std::string TomlCode(const Column& column, Code code);

/// What follows `key = ` for any value. A long list takes several lines.
[[nodiscard]] std::string TomlValue(const std::string& key, const Json& value);

/// The keys of a JSON object, each on its lines.
[[nodiscard]] std::string TomlEntries(const Json& object);

/// Prose as comment lines.
[[nodiscard]] std::string TomlComment(std::string_view prose);

}  // namespace twofold
