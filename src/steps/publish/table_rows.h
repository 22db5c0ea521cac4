#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "formats/table_writer.h"
#include "steps/publish/cell_maker.h"
#include "steps/publish/row_sink.h"

namespace twofold {

/// Writes one row for each person. The columns are in the input's order, or for collected reports
/// in the schema's.
class TableRows : public RowSink {
 public:
  explicit TableRows(TableSink sink) : sink_(std::move(sink)) {}

  void Start(const Setting& setting) override;
  [[nodiscard]] Raking* raking() const override { return cells_->raking(); }
  void Render(size_t slot, Restored& people, RandomStream& random) override;
  void Append(size_t slot) override { writer_->Append(blocks_[slot]); }
  void Finish(Json& /*receipt*/) override { writer_->Finish(); }

 private:
  TableSink sink_;
  OutputLayout layout_;
  std::optional<CellMaker> cells_;
  std::unique_ptr<TableWriter> writer_;
  std::vector<OutputBlock> blocks_;
};

}  // namespace twofold
