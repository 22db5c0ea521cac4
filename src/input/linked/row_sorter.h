#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "input/linked/table_scan.h"

namespace twofold {

/// Stands for a row that is left out.
inline constexpr uint32_t kNoRow = UINT32_MAX;

/// Puts the rows of each parent in their order, by a fixed rule on those rows alone. They ascend in
/// `order_by`, or else a row that meets `first` leads. Ties keep the order of the input. A row that
/// repeats a value of `order_by` is left out. So is a later row without one, and so are the
/// rows beyond `max_rows`.
class RowSorter {
 public:
  /// `table` is a child table, and must outlive this.
  explicit RowSorter(const PrivateTable& table);

  /// Takes in each block of the table's scan.
  void Add(const TableScan::Block& block);

  struct Arranged {
    /// The rows of parent p, by their numbers in the scan, are from starts[p] to starts[p + 1].
    std::vector<uint32_t> rows;
    std::vector<uint32_t> starts;
    uint64_t repeated = 0;
    uint64_t unordered = 0;
    uint64_t cut = 0;
  };
  /// `parents` has each row's parent among `count` of them, or kNoRow.
  [[nodiscard]] Arranged Arrange(std::span<const uint32_t> parents, size_t count) const;

 private:
  const PrivateTable& table_;
  std::optional<Encoder> numbers_;
  std::vector<size_t> ranks_;
  /// Whether two rows with the same key are a repeat. They are not in a bin that has room for both.
  std::vector<bool> exact_;
  std::vector<int64_t> keys_;
};

}  // namespace twofold
