#pragma once

#include <atomic>
#include <optional>
#include <vector>

#include "base/text_column.h"
#include "formats/table_info.h"
#include "input/cell_block.h"
#include "input/raw_batch.h"
#include "schema/encoder.h"
#include "schema/schema.h"
#include "schema/since.h"
#include "schema/skips.h"

namespace twofold {

/// Divides a table's cells into protected codes and kept text. Safe to share between threads.
class RawEncoder {
 public:
  /// Matches the table's columns to the schema's, in any order. A column that the schema does not
  /// name is an input error, and so is an absent one unless it is dropped.
  RawEncoder(const Schema& schema, const TableInfo& table);

  /// The codes of the protected columns. An answer to a question that did not apply counts as
  /// missing. An error names the first bad cell's place, not its text.
  [[nodiscard]] RawBatch Encode(const CellBlock& block) const;

  /// Replaces `kept` by the kept columns' cells, as read. Checks those that declare a domain.
  void Keep(const CellBlock& block, TextColumns& kept) const;

  /// For each column, how many such answers Encode has met so far.
  [[nodiscard]] std::vector<uint64_t> mended() const;

  /// Where a schema column is in the table, if it is there.
  [[nodiscard]] std::optional<size_t> position(size_t column) const { return positions_[column]; }

 private:
  struct Coded {
    size_t column;
    Encoder encoder;
  };

  /// A protected column with `since`.
  struct Difference {
    size_t column;
    size_t start;
    size_t bins;
    SinceEncoder encoder;
  };

  /// Replaces each of `codes` that is a bin by the bin of the difference.
  void EncodeDifferences(const Difference& counted, const CellBlock& block,
                         std::vector<Code>& codes) const;

  void Mend(const CellBlock& block, CodeBatch& codes) const;

  /// Reports the first cell, in reading order, that one of `columns` has no code for.
  [[noreturn]] void FailAtFirst(const CellBlock& block, const std::vector<Coded>& columns) const;

  TableInfo table_;
  std::string schema_source_;
  std::vector<std::optional<size_t>> positions_;
  std::vector<Coded> protected_;
  std::vector<Difference> counted_;
  std::vector<size_t> kept_;
  std::vector<Coded> kept_coded_;
  SkipMender mender_;
  mutable std::vector<std::atomic<uint64_t>> mended_;
};

}  // namespace twofold
