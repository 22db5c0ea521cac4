#pragma once

#include <memory>
#include <vector>

#include "steps/publish/cell_maker.h"
#include "steps/sequence/sequences.h"

namespace twofold {

/// Makes all the rows of restored units, table after table, with their numbers. Safe to share
/// between threads. The arguments must outlive it.
class UnitMaker {
 public:
  /// Fits the sequences.
  UnitMaker(const LinkedSchema& schema, const Record& record, const RowSink::Setting& setting);

  /// The cells of one table's rows, indexed like its columns, where their OutputColumn expects
  /// them.
  struct Cells {
    CodeBatch codes;
    TextColumns text;
  };
  struct Made {
    UnitRows rows;
    /// Indexed like the private tables.
    std::vector<Cells> cells;
  };

  /// `units` has the restored and the kept codes, and `kept` the kept text. Every rule holds in
  /// what is made. An input error if no rows can be found that meet them.
  [[nodiscard]] Made Make(CodeBatch units, TextColumns kept, RandomStream& random) const;

  [[nodiscard]] Raking* raking() const { return makers_[0]->raking(); }

 private:
  /// One table's rows with their numbers. `codes` and `units` are indexed like its RowSchema.
  struct Numbered {
    TableOfRows rows;
    CodeBatch codes;
    std::vector<std::vector<int64_t>> units;

    /// Adds the rows that `from` has for its parent `p`, as those of one more parent.
    void Append(const Numbered& from, size_t p);
  };

  /// Draws the rows of table `t`. Those of a parent that break a rule are drawn again, and in the
  /// end there are fewer of them.
  [[nodiscard]] Numbered MakeTable(size_t t, Numbered& parents, RandomStream& random) const;
  /// One attempt, with so many rows for each parent. Marks the parents that are `stuck`.
  [[nodiscard]] Numbered Attempt(size_t t, const Numbered& parents,
                                 std::span<const uint32_t> counts, RandomStream& random,
                                 std::vector<bool>& stuck) const;
  /// Makes the numbers of one parent's rows meet the rules, row after row.
  [[nodiscard]] bool Obey(size_t t, const Numbered& parents, size_t p,
                          std::span<const uint32_t> starts, NumberedRows& rows,
                          RandomStream& random) const;
  /// A number that had to leave its bin changes the row's code in the record too.
  void UpdateCodes(size_t t, Numbered& table) const;

  const LinkedSchema& schema_;
  const Record& record_;
  Sequences sequences_;
  std::vector<std::unique_ptr<CellMaker>> makers_;
};

}  // namespace twofold
