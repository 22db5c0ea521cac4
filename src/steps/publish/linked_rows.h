#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "formats/table_writer.h"
#include "steps/publish/row_sink.h"
#include "steps/publish/unit_maker.h"

namespace twofold {

/// The name and keys that a private table has in the release.
[[nodiscard]] DatabaseTable KeysOfPrivate(const LinkedSchema& schema, size_t t);

/// Writes each unit's rows with fresh keys, such as "new-3fa9c2-17": a random tag for each table
/// and release, and the row's number in the output. They owe nothing to the original keys.
class LinkedRows : public RowSink {
 public:
  /// `sinks` is indexed like the private tables. In one file, the unit's is empty and its columns
  /// are written with each row of the child. `schema` and `record` must outlive this.
  LinkedRows(const LinkedSchema& schema, const Record& record, std::vector<TableSink> sinks)
      : schema_(schema), record_(record), sinks_(std::move(sinks)), tables_(schema.tables.size()) {}

  void Revise(const Tally& tally, FittedModel& model, Monitor& monitor) const override;
  void Start(const Setting& setting) override;
  [[nodiscard]] Raking* raking() const override { return maker_->raking(); }
  void Complete(size_t slot, Restored& people, const CodeBatch& kept,
                RandomStream& random) override;
  void Render(size_t /*slot*/, Restored& /*people*/, RandomStream& /*random*/) override {}
  void Append(size_t slot) override;
  void Finish(Json& receipt) override;

 private:
  /// Where an output column's cell comes from: the row itself, or its ancestor in `table`. With
  /// neither of the other two, it is that row's fresh key.
  struct Origin {
    size_t table = 0;
    std::optional<size_t> column;
    /// The child table in which the row has so many rows.
    std::optional<size_t> counted;
  };
  struct Table {
    std::string key_prefix;
    /// How many rows earlier batches had.
    uint64_t rows = 0;
    OutputLayout layout;
    std::vector<Origin> origins;
    std::unique_ptr<TableWriter> writer;
  };
  /// Consecutive rows of one table of a batch.
  struct Piece {
    size_t table;
    size_t first;
    size_t rows;
  };

  [[nodiscard]] std::optional<Origin> OriginOf(size_t t, size_t column) const;
  void Open(size_t t, const TableShape& shape, const TableSink& sink);
  void Fill(const UnitMaker::Made& batch, Piece piece, OutputBlock& block) const;

  const LinkedSchema& schema_;
  const Record& record_;
  std::vector<TableSink> sinks_;
  std::vector<Table> tables_;
  std::optional<UnitMaker> maker_;
  std::vector<UnitMaker::Made> batches_;
  size_t threads_ = 1;
  std::vector<OutputBlock> blocks_;
};

}  // namespace twofold
