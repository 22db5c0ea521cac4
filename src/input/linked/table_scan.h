#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include "base/text_index.h"
#include "input/linked/key_reader.h"
#include "input/linked/linked_tables.h"
#include "input/raw_encoder.h"
#include "schema/linked/linked_schema.h"
#include "twofold/monitor.h"

namespace twofold {

/// Reads the private tables and resolves their references. It keeps keys and no other cell.
class TableScan {
 public:
  /// Consecutive rows. Where blocks end depends on the cells alone.
  struct Block {
    const CellBlock& cells;
    const RawEncoder& encoder;
    const TableInfo& info;
    const RawBatch& raw;
    /// The number of each row. In one file, the unit's row is a person and its number repeats.
    const std::vector<uint32_t>& rows;
  };

  /// The arguments must outlive it.
  TableScan(const LinkedSchema& schema, const LinkedInput& input, Monitor& monitor);

  /// Reads table `t`; its parent has been read. Refuses a missing or repeated key, an orphan and a
  /// row that names two people. A row whose link is empty is left out, with its descendants.
  TableShape Read(size_t t, const std::function<void(const Block&)>& visit);

  [[nodiscard]] size_t rows(size_t t) const { return tables_[t].rows; }
  /// The row of the table `ancestor` that a row belongs to.
  [[nodiscard]] uint32_t Ancestor(size_t t, uint32_t row, size_t ancestor) const;
  /// For a child table: how many of its rows each row of its parent has.
  [[nodiscard]] const std::vector<uint32_t>& counts(size_t t) const { return tables_[t].counts; }
  /// Refuses a row of the parent without any in the child table `t`, if its `min_rows` is above 0.
  void RefuseChildless(size_t t) const;
  /// What RawEncoder::mended gave for a table that was read.
  [[nodiscard]] const std::vector<uint64_t>& mended(size_t t) const { return tables_[t].mended; }

 private:
  struct Table {
    TableInfo info;
    std::vector<uint64_t> mended;
    size_t rows = 0;
    std::deque<uint32_t> parents;
    std::vector<uint32_t> counts;
    /// For a table with children only, once it is read: its keys and where each one stands.
    TextIndex keys;
    std::deque<uint64_t> lines;
    /// The keys of the rows that have no parent.
    TextIndex left_out;
    size_t key_position = 0;
  };

  [[nodiscard]] KeyReader ReaderOf(size_t t, const std::vector<size_t>& columns,
                                   const RawEncoder& encoder) const;
  [[nodiscard]] RawBatch Encode(size_t t, const RawEncoder& encoder, const CellBlock& block) const;
  /// Removes the rows whose `link` is empty or names a row that was removed, and counts them.
  size_t LeaveOut(size_t t, KeyReader* key, KeyReader& link, CellBlock& block);
  /// Gives a row its number.
  uint32_t AddRow(size_t t, KeyReader* key, const CellBlock& block, size_t row);
  void Attach(size_t t, std::vector<KeyReader>& links, const CellBlock& block, size_t row);

  const LinkedSchema& schema_;
  const LinkedInput& input_;
  Monitor& monitor_;
  std::vector<Table> tables_;
  std::vector<bool> has_children_;
};

}  // namespace twofold
