#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "formats/table_writer.h"

namespace twofold {

/// The weights of a published table.
struct WeightCounts {
  /// What the receipt calls their column.
  std::string name;
  /// How many rows have each weight, rounded to four significant digits.
  std::map<double, uint64_t> rows;
};

/// What a reader finds by counting one protected column of a published table.
struct ValueCounts {
  /// The label of each code but that of missing, which comes last.
  std::vector<std::string> labels;
  std::vector<double> rows;
  /// The sum of the weights of those rows, if the table has a `weight`.
  std::vector<double> totals;
  const WeightCounts* weight = nullptr;
};

/// Counts the cells of a release as they are written, so that its page shows the table's own
/// shares.
class TableCounts {
 public:
  /// Counts what is written to `sink`. A receipt calls its columns by their names after `prefix`.
  /// This object outlives the sink.
  [[nodiscard]] TableSink Watching(std::string prefix, TableSink sink);

  /// Null for a column that no table has.
  [[nodiscard]] const ValueCounts* Find(const std::string& name) const;

 private:
  class CountingWriter;

  std::map<std::string, ValueCounts> columns_;
  /// By the prefix of their table.
  std::map<std::string, WeightCounts> weights_;
};

}  // namespace twofold
