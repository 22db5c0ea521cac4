#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "base/codes.h"

namespace twofold {

/// One column in memory: two bytes a cell, or four once a code needs them.
class CodedColumn {
 public:
  CodedColumn() = default;
  explicit CodedColumn(std::vector<Code> codes) : low_(std::move(codes)) {}

  void Add(uint32_t code) {
    if (code > UINT16_MAX || wide()) {
      high_.resize(low_.size());
      high_.push_back(static_cast<Code>(code >> 16));
    }
    low_.push_back(static_cast<Code>(code));
  }

  [[nodiscard]] size_t size() const { return low_.size(); }
  [[nodiscard]] uint32_t operator[](size_t row) const {
    return wide() ? uint32_t{high_[row]} << 16 | low_[row] : low_[row];
  }
  [[nodiscard]] bool wide() const { return !high_.empty(); }
  /// The codes, unless the column is wide.
  [[nodiscard]] std::span<const Code> narrow() const { return low_; }

  /// The cells of `rows`, in that order.
  [[nodiscard]] CodedColumn Gather(std::span<const uint32_t> rows) const;

  bool operator==(const CodedColumn&) const = default;

 private:
  std::vector<Code> low_;
  std::vector<Code> high_;
};

/// A whole table in memory. Tables that are compared share their columns and their `sizes`.
struct CodedTable {
  /// For each column, a bound on its codes.
  std::vector<size_t> sizes;
  std::vector<CodedColumn> columns;
  /// One for each row, if the schema has a weight.
  std::vector<double> weights;

  [[nodiscard]] size_t rows() const { return columns.empty() ? 0 : columns[0].size(); }
};

/// Numbers the cells of a contingency table, alike in several tables: two rows get the same number
/// exactly when they agree in every column asked for. Memory is linear in the rows, however many
/// cells there could be, and is reused from one call to the next.
class Cells {
 public:
  void Assign(std::span<const CodedTable* const> tables, std::span<const size_t> columns);

  /// A bound on the numbers.
  [[nodiscard]] size_t size() const { return size_; }
  /// The cell of each row of one of the tables.
  [[nodiscard]] std::span<const uint32_t> of(size_t table) const { return numbers_[table]; }
  /// How many rows of one of the tables are in each cell.
  [[nodiscard]] std::vector<uint32_t> Count(size_t table) const;
  /// The same, with each row counting as its weight.
  [[nodiscard]] std::vector<double> Sum(size_t table, std::span<const double> weights) const;

 private:
  void Multiply(std::span<const CodedTable* const> tables, size_t column);
  void Renumber(std::span<const CodedTable* const> tables, size_t column, size_t total_rows);

  size_t size_ = 1;
  std::vector<std::vector<uint32_t>> numbers_;
};

/// For each of the rows `people` of `table`, the fewest cells in which a row of `pool` differs from
/// it. If `pool` is `table`, a row is not its own neighbour. `poll` is called now and then.
[[nodiscard]] std::vector<uint16_t> NearestRows(std::span<const CodedColumn> table,
                                                std::span<const uint32_t> people,
                                                std::span<const CodedColumn> pool,
                                                const std::function<void()>& poll);

/// The most rows that a CodedTable may have, so that Cells can number those of four tables.
inline constexpr size_t kMaxCodedRows = 250'000'000;

}  // namespace twofold
