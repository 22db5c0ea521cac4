#pragma once

#include <optional>
#include <span>
#include <vector>

#include "output/tables/writer.h"
#include "steps/fit/model.h"
#include "steps/restore/bins.h"

namespace twofold {

/// Column `c` as a writer is to see it, with its cells at `index`.
[[nodiscard]] OutputColumn OutputOf(const Schema& schema, size_t c, size_t index);

/// Passes on what the input declared about `column`, as far as it still fits the published cells.
void Declare(const Column& column, const ColumnInfo& input, OutputColumn& output);

/// Turns the restored codes of one table's rows into the cells that are published. Safe to share
/// between threads. `schema` must outlive it.
class CellMaker {
 public:
  /// `places` says where each protected column is in `model`. Numbers are drawn column by column
  /// in the given `order`, on which a keyed release depends.
  CellMaker(const Schema& schema, const Model& model, std::span<const size_t> places,
            std::span<const size_t> order);

  /// Both are indexed like the schema's columns, and come with the protected codes and the kept
  /// text. Each published column is left where its OutputColumn expects it.
  void Make(CodeBatch& codes, TextColumns& text, RandomStream& random) const;

 private:
  struct Drawn {
    size_t column;
    Column published;
    BinDraws draws;
  };

  void Spell(const Drawn& drawn, std::span<const Code> codes, std::span<const int64_t> numbers,
             TextColumn& cells) const;

  const Schema& schema_;
  std::vector<Drawn> drawn_;
};

}  // namespace twofold
