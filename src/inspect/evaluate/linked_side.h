#pragma once

#include <span>
#include <vector>

#include "input/linked/row_sorter.h"
#include "inspect/evaluate/coded_table.h"
#include "inspect/evaluate/distribution.h"

namespace twofold {

/// The original or the release of linked tables in memory: the protected columns, and the links.
class LinkedSide {
 public:
  /// The arguments must outlive it.
  LinkedSide(const LinkedSchema& schema, const LinkedInput& input, Monitor& monitor);

  [[nodiscard]] size_t rows(size_t t) const { return scan_.rows(t); }
  /// Its rows weigh as its column with `weight` says, or else as their parents do.
  [[nodiscard]] const CodedTable& table(size_t t) const { return tables_[t]; }
  /// Indexed like the columns of the table's schema.
  [[nodiscard]] const std::vector<NumberMoments>& numbers(size_t t) const { return numbers_[t]; }

  /// Table `t`, with weights by which each person who has rows in it counts once.
  [[nodiscard]] CodedTable ByPerson(size_t t) const;

  /// The bin of the number of rows in the child table `t`, for each row of its parent.
  [[nodiscard]] CodedTable Counts(size_t t) const;
  /// A row for each child: its parent's count, its parent's columns, and its own.
  [[nodiscard]] CodedTable Join(size_t t) const;

  /// Some rows of a child table, in their order and cut at `max_rows`, by their numbers.
  struct Sequenced {
    std::vector<uint32_t> first;
    /// Each later row, and the one before it.
    std::vector<uint32_t> later;
    std::vector<uint32_t> previous;
  };
  [[nodiscard]] const Sequenced& sequenced(size_t t) const { return sequenced_[t]; }
  /// The columns of table `t` in each of the lists of `rows`, side by side.
  [[nodiscard]] CodedTable AtRows(size_t t,
                                  std::initializer_list<const std::vector<uint32_t>*> rows) const;

  /// What a second sample of people, each with all their rows, makes of `table`, which has a row
  /// for each of those of table `t`, or for each of `some`. It is always the same sample.
  [[nodiscard]] CodedTable Resampled(const CodedTable& table, size_t t,
                                     std::span<const uint32_t> some = {}) const;

 private:
  void Read(size_t t);
  void Arrange(size_t t, const RowSorter& order);
  /// Appends the weights of these `rows` of a block, if table `t` has any.
  void Weigh(size_t t, const TableScan::Block& block, std::span<const size_t> rows,
             std::vector<double>& weights) const;

  const LinkedSchema& schema_;
  TableScan scan_;
  std::vector<CodedTable> tables_;
  std::vector<Sequenced> sequenced_;
  std::vector<std::vector<NumberMoments>> numbers_;
};

}  // namespace twofold
