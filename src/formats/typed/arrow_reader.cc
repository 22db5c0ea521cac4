#include <atomic>
#include <cerrno>
#include <utility>

#include "core/fail.h"
#include "formats/typed/arrow.h"
#include "formats/typed/arrow_cells.h"
#include "formats/typed/checks.h"

namespace twofold {
namespace {

class ArrowReader final : public TableReader {
 public:
  ArrowReader(ArrowOwned<ArrowArrayStream> stream, std::string source, uint64_t rows)
      : stream_(std::move(stream)), total_(rows) {
    info_.source = std::move(source);
    ArrowOwned<ArrowSchema> schema;
    Check(stream_->get_schema(stream_.get(), schema.get()));
    if (std::string_view(schema->format) != "+s") {
      FailInput("{}: this is a single column, not a table.", info_.source);
    }
    for (int64_t c = 0; c < schema->n_children; ++c) AddColumn(*schema->children[c]);
    CheckColumns(info_);
  }

  [[nodiscard]] const TableInfo& info() const override { return info_; }

  bool Fetch(CellBlock& block) override {
    block.Start(cells_.size());
    uint64_t row = row_;
    while (!IsFull(block) && HasRow()) {
      ++row;
      const int64_t index = batch_->offset + next_++;
      for (size_t c = 0; c < cells_.size(); ++c) {
        const std::string_view cell = cells_[c].At(*batch_->children[c], index, scratch_);
        CheckCellSize(info_, row, c, cell.size());
        block.AddCell(cell);
      }
      block.EndRow(row);
    }
    row_ = row;
    return block.rows > 0;
  }

  [[nodiscard]] double progress() const override {
    return total_ == 0 ? 0 : static_cast<double>(row_) / static_cast<double>(total_);
  }

 private:
  void AddColumn(const ArrowSchema& field) {
    const std::string name = field.name == nullptr ? "" : field.name;
    auto cells = ArrowCells::For(field);
    if (!cells) {
      FailInput("{}, column \"{}\": twofold cannot read its Arrow type.\nConvert it, or remove it.",
                info_.source, name);
    }
    info_.columns.push_back(
        {.name = name,
         .storage = cells->format().storage(),
         .dialect = Dialect::kArrow,
         .type = (field.dictionary != nullptr ? *field.dictionary : field).format});
    cells_.push_back(std::move(*cells));
  }

  bool HasRow() {
    while (next_ == batch_->length) {
      if (done_) return false;
      batch_ = {};
      next_ = 0;
      Check(stream_->get_next(stream_.get(), batch_.get()));
      done_ = !batch_;
      if (done_) batch_ = {};
    }
    return true;
  }

  /// The producer's own message may quote a cell, so it is never asked for.
  void Check(int error) const {
    if (error == ENOMEM) FailSystem("cannot read {}: out of memory.", info_.source);
    if (error != 0) {
      FailInput("{}: the data is damaged or cannot be decoded, after {} rows.", info_.source,
                row_.load());
    }
  }

  ArrowOwned<ArrowArrayStream> stream_;
  ArrowOwned<ArrowArray> batch_;
  TableInfo info_;
  std::vector<ArrowCells> cells_;
  std::string scratch_;
  int64_t next_ = 0;
  bool done_ = false;
  std::atomic<uint64_t> row_ = 0;
  uint64_t total_;
};

}  // namespace

std::unique_ptr<TableReader> ReadArrow(ArrowOwned<ArrowArrayStream> stream, std::string source,
                                       uint64_t rows) {
  return std::make_unique<ArrowReader>(std::move(stream), std::move(source), rows);
}

}  // namespace twofold
