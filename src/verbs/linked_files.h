#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "formats/table_writer.h"
#include "input/linked/linked_tables.h"
#include "output/tables/output_set.h"
#include "schema/linked/linked_schema.h"
#include "twofold/monitor.h"
#include "twofold/options.h"

namespace twofold {

/// Whether `input` is to be read as linked tables: a folder always, and a database if `unit` or the
/// schema says so, or if it has links and nothing picks one table. Options that do not suit the
/// answer are usage errors.
[[nodiscard]] bool IsLinkedInput(const std::filesystem::path& input, const ReadOptions& reading,
                                 const std::optional<std::filesystem::path>& schema,
                                 const std::optional<std::string>& unit, bool has_person);

[[nodiscard]] LinkedSchema LoadLinkedSchema(const std::filesystem::path& path);

/// A SQLite file, or a folder with a file for each table, named as the table is. `reading` applies
/// to every table. `destination` is the path of the LinkedFileSink, if the tables will go to one.
[[nodiscard]] LinkedInput OpenLinked(const std::filesystem::path& path, const ReadOptions& reading,
                                     Monitor& monitor,
                                     const std::filesystem::path& destination = {});

/// Stages `path` in `outputs` at once: a SQLite file if its extension says so, or else a folder. A
/// table's file is named as in `input`, if that is a folder, and is otherwise CSV.
[[nodiscard]] LinkedSink LinkedFileSink(const std::filesystem::path& path,
                                        const std::filesystem::path& input,
                                        const WriteOptions& writing, OutputSet& outputs,
                                        Monitor& monitor);

/// Whether a file, or the tables of a folder that `receipt` names, have its `sha256`, if it has
/// one.
[[nodiscard]] bool MatchesChecksum(const std::filesystem::path& path, const Json& receipt);

}  // namespace twofold
