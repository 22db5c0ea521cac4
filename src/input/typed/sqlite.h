#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "formats/database.h"
#include "input/reader.h"

namespace twofold {

/// Whether `path` is a file that starts as SQLite databases do.
[[nodiscard]] bool IsDatabase(const std::filesystem::path& path);

/// The tables of a SQLite file by name, without views and SQLite's own tables. Names in keys are
/// spelled as their tables declare them.
[[nodiscard]] std::vector<DatabaseTable> ListTables(const std::filesystem::path& path);

/// A table or view, in its stored order unless the schema's protected columns may decide that.
/// Without a name, the file must hold exactly one table.
[[nodiscard]] TableSource DatabaseSource(const std::filesystem::path& path,
                                         const std::optional<std::string>& table);

}  // namespace twofold
