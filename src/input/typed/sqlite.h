#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "input/reader.h"
#include "output/tables/output_set.h"
#include "output/tables/writer.h"

namespace twofold {

struct ForeignKey {
  std::vector<std::string> columns;
  /// The table pointed to, and its columns in the same order.
  std::string parent;
  std::vector<std::string> parent_columns;
};

/// A table of a database: its name and keys.
struct DatabaseTable {
  std::string name;
  std::vector<std::string> primary_key;
  std::vector<ForeignKey> foreign_keys;
};

/// Whether `path` is a file that starts as SQLite databases do.
[[nodiscard]] bool IsDatabase(const std::filesystem::path& path);

/// The tables of a SQLite file by name, without views and SQLite's own tables. Names in keys are
/// spelled as their tables declare them.
[[nodiscard]] std::vector<DatabaseTable> ListTables(const std::filesystem::path& path);

/// A table or view, in its stored order unless the schema's protected columns may decide that.
/// Without a name, the file must hold exactly one table.
[[nodiscard]] TableSource DatabaseSource(const std::filesystem::path& path,
                                         const std::optional<std::string>& table);

class SqliteConnection;

/// Makes a SQLite file. Its tables may be written in any order, or at the same time; the file is
/// complete whenever every writer that was opened has finished.
class DatabaseWriter {
 public:
  /// `name` is what messages call the file.
  DatabaseWriter(StagedFile& file, const std::string& name);

  /// Keys that name a column which the layout lacks are left out. Primary keys are enforced,
  /// references only declared. The sink may outlive this object.
  [[nodiscard]] TableSink Sink(const DatabaseTable& table) const;

 private:
  std::shared_ptr<SqliteConnection> connection_;
};

}  // namespace twofold
