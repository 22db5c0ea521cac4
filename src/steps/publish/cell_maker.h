#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "formats/table_writer.h"
#include "steps/publish/row_sink.h"
#include "steps/restore/comparisons.h"
#include "steps/restore/raking.h"

namespace twofold {

/// Column `c` as a writer is to see it, with its cells at `index`.
[[nodiscard]] OutputColumn OutputOf(const Schema& schema, size_t c, size_t index);

/// Passes on what the input declared about `column`, as far as it still fits the published cells.
void Declare(const Column& column, const ColumnInfo& input, OutputColumn& output);

/// A table's columns in the order of its input. One that the input lacks follows the column before
/// it in the schema.
[[nodiscard]] std::vector<size_t> InInputOrder(const TableShape& shape);

/// Turns the restored codes of one table's rows into the cells that are published: it draws the
/// numbers, makes them meet the comparisons, derives columns and rakes the weights. Safe to share
/// between threads. `schema` must outlive it.
class CellMaker {
 public:
  /// Which kept columns get their codes and numbers from the kept text.
  enum class Kept {
    kAsNeeded,
    kAll,
    /// None. They are copies of other rows' cells, which the caller fills in.
    kGiven
  };

  /// `places` says where each protected column is in the model. Numbers are drawn column by column
  /// in the given `order`, on which a keyed release depends.
  CellMaker(const Schema& schema, const RowSink::Setting& setting, std::span<const size_t> places,
            std::span<const size_t> order, Kept kept = Kept::kAsNeeded);
  CellMaker(const CellMaker&) = delete;
  CellMaker& operator=(const CellMaker&) = delete;

  /// Both are indexed like the schema's columns, and come with the protected codes and the kept
  /// text. Each published column is left where its OutputColumn expects it.
  void Make(CodeBatch& codes, TextColumns& text, RandomStream& random) const;

  /// The three parts of Make, for rows that must meet rules together.
  [[nodiscard]] NumberedRows Number(CodeBatch& codes, const TextColumns& text,
                                    RandomStream& random) const;
  void ObeyAll(NumberedRows& rows, RandomStream& random) const;
  void Spell(NumberedRows& rows, TextColumns& text, RandomStream& random) const;

  /// Makes one row meet the comparisons, in at most so many steps. Returns whether it does.
  [[nodiscard]] bool Obey(NumberedRows& rows, size_t row, int steps, RandomStream& random) const;
  /// Gives a row other numbers in the same bins, if that breaks no rule.
  void Redraw(NumberedRows& rows, size_t row, RandomStream& random) const;

  /// Null without totals.
  [[nodiscard]] Raking* raking() const { return raking_.get(); }

 private:
  void ReadKept(const TextColumns& text, NumberedRows& rows) const;
  /// Draws the time of day in column `c`, and gives it to its timestamp.
  void SetTimeOfDay(size_t c, NumberedRows& rows, RandomStream& random) const;
  /// Makes a cell missing where the one that it is counted from has no number.
  void DropUncounted(size_t c, NumberedRows& rows, size_t row) const;
  void Derive(size_t c, NumberedRows& rows) const;
  void SpellColumn(size_t c, const Column& published, const NumberedRows& rows,
                   TextColumn& cells) const;

  const Schema& schema_;
  ColumnDraws draws_;
  /// The columns that have draws, in their order, each as it is published.
  std::vector<std::pair<size_t, Column>> drawn_;
  std::vector<size_t> times_;
  /// The kept columns, where anything here may rest on them.
  std::optional<KeptCoder> kept_codes_;
  std::vector<std::pair<size_t, Encoder>> kept_numbers_;
  std::optional<ComparisonRules> comparisons_;
  std::unique_ptr<Raking> raking_;
};

}  // namespace twofold
