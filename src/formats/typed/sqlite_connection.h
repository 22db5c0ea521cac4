#pragma once

#include <sqlite3.h>

#include <filesystem>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include "formats/table_info.h"

namespace twofold {

using SqliteStatement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

/// An open database that never makes a temporary file. SQLite's own messages can quote a file's
/// contents, so failures are described by their result code alone.
class SqliteConnection {
 public:
  enum class Mode { kRead, kWrite };

  SqliteConnection(const std::filesystem::path& path, std::string name, Mode mode);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] SqliteStatement Prepare(const std::string& sql) const;
  /// Whether there is another row.
  bool Step(const SqliteStatement& statement) const;
  void Execute(const std::string& sql) const;
  /// Throws unless `result` is a success.
  void Check(int result) const;

  /// Writers share one transaction, which the last to leave commits.
  void Enter();
  void Leave();

 private:
  std::string name_;
  Mode mode_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_{nullptr, sqlite3_close_v2};
  std::mutex mutex_;
  size_t writers_ = 0;
};

/// A name as SQL spells it.
[[nodiscard]] std::string SqlName(std::string_view name);

/// SQLite's rules of affinity for a declared type. Dates are text.
[[nodiscard]] Storage StorageOfSqlType(std::string_view type);

/// Whether a column of this type stores each cell as it is given.
[[nodiscard]] bool IsUntypedSql(std::string_view type);
/// ColumnInfo::format of such a column, if it is kept and all its cells are text.
inline constexpr std::string_view kOnlyText = "text";

}  // namespace twofold
