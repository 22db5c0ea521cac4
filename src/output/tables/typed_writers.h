#pragma once

#include <memory>
#include <string>

#include "formats/database.h"
#include "formats/table_writer.h"
#include "output/tables/output_set.h"
#include "twofold/monitor.h"

namespace twofold {

// In each of these, `name` is what messages call the file.

/// Fails at once, with advice, where twofold was built without Apache Arrow.
[[nodiscard]] TableSink ParquetSink(StagedFile& file, const std::string& name);

/// A workbook of one sheet.
[[nodiscard]] TableSink XlsxSink(StagedFile& file, const std::string& name);

/// `dialect` is kStata or kSpss. `monitor` hears of what the package cannot hold.
[[nodiscard]] TableSink StatSink(StagedFile& file, const std::string& name, Dialect dialect,
                                 Monitor& monitor);

class SqliteConnection;

/// Makes a SQLite file. Its tables may be written in any order, or at the same time; the file is
/// complete whenever every writer that was opened has finished.
class DatabaseWriter {
 public:
  DatabaseWriter(StagedFile& file, const std::string& name);

  /// Keys that name a column which the layout lacks are left out. Primary keys are enforced,
  /// references only declared. The sink may outlive this object.
  [[nodiscard]] TableSink Sink(const DatabaseTable& table) const;

 private:
  std::shared_ptr<SqliteConnection> connection_;
};

}  // namespace twofold
