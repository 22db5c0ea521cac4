#pragma once

#include <map>
#include <vector>

#include "steps/fit/fitted_model.h"
#include "steps/fit/moments.h"

namespace twofold {

struct TableKey {
  std::vector<size_t> columns;
  /// Whether the table holds joint shares, and not covariances.
  bool joint = true;
  /// Whether a curator joined the bins of one of its columns.
  bool in_runs = false;

  auto operator<=>(const TableKey&) const = default;
};
using PooledTables = std::map<TableKey, Moments::Table>;

/// Gathers what a tally says of several columns, and pools the same table by precision.
class TablePool {
 public:
  /// `shares` are each column's best estimates, at which the variances are taken.
  TablePool(const Tally& tally, const std::vector<PosteriorShares>& shares)
      : tally_(tally), shares_(shares) {}

  /// The crossings, and the pairs within each question on at most so many columns.
  void AddReports(const Counts& counts, size_t most_columns);
  /// A curator's tables.
  void AddCounted();
  /// Turns the sums into means. It comes after the last of the two above.
  void Finish();

  /// A new table has no weight in any cell.
  Moments::Table& TableOf(const TableKey& key);
  [[nodiscard]] PooledTables& tables() { return tables_; }

 private:
  void AddQuestion(const Counts& counts, size_t q, std::array<size_t, 2> columns);
  void AddCrossing(const Crossing& crossing, const std::vector<uint64_t>& together);

  const Tally& tally_;
  const std::vector<PosteriorShares>& shares_;
  PooledTables tables_;
};

/// Every protected column that was measured, and under a mixture the tables that have one. If those
/// have too many cells, it takes the ones that tell the most.
[[nodiscard]] std::vector<MeasuredTable> MeasureTables(const Tally& tally,
                                                       const std::vector<ColumnModel>& columns);

}  // namespace twofold
