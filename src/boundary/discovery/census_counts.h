#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "boundary/discovery/census.h"
#include "steps/domains/counts.h"

namespace twofold {

/// Turns each question into a table of true counts, in which a person is in one cell at most. Only
/// Answer and Select, which a curator and a draft each supply, let anything of that table out.
class CensusCounts : public ColumnCounts {
 public:
  explicit CensusCounts(std::vector<ColumnCensus> columns) : columns_(std::move(columns)) {}

  Values AskValues(size_t column, std::span<const CommonValue> known, double share) final;
  std::vector<Count> AskKinds(size_t column, std::span<const CommonValue> known,
                              double share) final;
  std::vector<Count> AskMarks(size_t column, double share) final;
  std::vector<Count> AskDecimals(size_t column, char decimal, double share) final;
  std::vector<Count> AskOrders(size_t column, double share) final;
  Ranges AskRanges(size_t column, const Scale& scale, std::span<const int64_t> edges,
                   std::span<const int64_t> points, double share) final;

 protected:
  [[nodiscard]] const std::vector<ColumnCensus>& columns() const { return columns_; }

  /// Every cell of a table whose cells are the same for any input.
  virtual std::vector<Count> Answer(const std::vector<uint64_t>& table, double share) = 0;

  /// The same for a table whose first cell is the missing ones, and whose others are those of the
  /// values that happen to be above `floor`. It gives nothing for a value that must stay secret.
  virtual std::vector<std::optional<Count>> Select(const std::vector<uint64_t>& table,
                                                   uint64_t floor, double share) = 0;

 private:
  std::vector<ColumnCensus> columns_;
};

}  // namespace twofold
