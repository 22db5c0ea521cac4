#include <algorithm>
#include <atomic>
#include <cerrno>
#include <numeric>
#include <set>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "input/typed/arrow.h"
#include "input/typed/arrow_cells.h"
#include "input/typed/checks.h"

namespace twofold {
namespace {

class ArrowReader final : public TableReader {
 public:
  ArrowReader(ArrowOwned<ArrowArrayStream> stream, std::string source, uint64_t rows,
              std::span<const std::string> nominal)
      : stream_(std::move(stream)), total_(rows) {
    info_.source = std::move(source);
    ArrowOwned<ArrowSchema> schema;
    Check(stream_->get_schema(stream_.get(), schema.get()));
    if (std::string_view(schema->format) != "+s") {
      FailInput(In(info_.source), "this is a single column, not a table.");
    }
    const std::set<std::string> nominals(nominal.begin(), nominal.end());
    for (int64_t c = 0; c < schema->n_children; ++c) AddColumn(*schema->children[c], nominals);
    info_.notation = {.takes_options = false, .takes_encoding = false, .typed = true};
    CheckColumns(info_);
  }

  [[nodiscard]] const TableInfo& info() const override { return info_; }

  bool Fetch(CellBlock& block) override {
    std::vector<Slice> slices;
    block.positions.clear();
    for (size_t bytes = 0;
         block.positions.size() < kBlockRows && bytes < kBlockBytes && HasRow();) {
      const int64_t first = next_;
      const int64_t last =
          std::min<int64_t>((*batch_)->length, first + kBlockRows - block.positions.size());
      // The block ends with the row that fills it, which ever shorter steps approach.
      for (int64_t step = std::max<int64_t>(last_rows_ / 2, 1);
           next_ < last && bytes < kBlockBytes;) {
        step = std::min(step, last - next_);
        const size_t more = BytesOfNext(step);
        if (step > 1 && bytes + more >= kBlockBytes) {
          step /= 2;
        } else {
          bytes += more;
          next_ += step;
          if (bytes + 4 * more < kBlockBytes) step *= 2;
        }
      }
      slices.push_back({batch_, (*batch_)->offset + first, next_ - first});
      const size_t before = block.positions.size();
      block.positions.resize(before + next_ - first);
      std::iota(block.positions.data() + before, std::to_address(block.positions.end()), row_ + 1);
      row_ += next_ - first;
    }
    block.rows = block.positions.size();
    last_rows_ = static_cast<int64_t>(block.rows);
    block.fetched = std::move(slices);
    return block.rows > 0;
  }

  void Split(CellBlock& block) const override {
    const auto slices = std::any_cast<std::vector<Slice>>(std::exchange(block.fetched, {}));
    const size_t columns = block.columns = cells_.size();
    block.bytes.Clear();
    block.cells.resize(block.rows * columns);
    CellBlock::Span* spans = block.cells.data();
    for (const auto& [batch, first, count] : slices) {
      for (size_t c = 0; c < columns; ++c) {
        cells_[c].Copy(*(*batch)->children[c], first, count, {block.bytes, spans + c, columns});
      }
      spans += count * columns;
    }
    if (block.bytes.size() > UINT32_MAX) FailInput("a block of rows is larger than 4 GB.");
    if (block.bytes.size() <= kMaxCellBytes) return;
    for (size_t i = 0; i < block.cells.size(); ++i) {
      CheckCellSize(info_, block.positions[i / columns], i % columns, block.cells[i].size);
    }
  }

  [[nodiscard]] double progress() const override {
    return total_ == 0 ? 0 : static_cast<double>(row_) / static_cast<double>(total_);
  }

  [[nodiscard]] std::vector<std::string> Order(size_t column) const override {
    if (!first_ || info_.columns[column].measure == MeasureLevel::kUnknown) return {};
    return cells_[column].Entries(*(*first_)->children[column]);
  }

 private:
  using Batch = std::shared_ptr<ArrowOwned<ArrowArray>>;
  struct Slice {
    Batch batch;
    int64_t first;
    int64_t count;
  };

  [[nodiscard]] size_t BytesOfNext(int64_t rows) const {
    size_t bytes = rows * cells_.size();
    for (size_t c = 0; c < cells_.size(); ++c) {
      bytes += cells_[c].Bytes(*(*batch_)->children[c], (*batch_)->offset + next_, rows);
    }
    return bytes;
  }

  void AddColumn(const ArrowSchema& field, const std::set<std::string>& nominal) {
    const std::string name = field.name == nullptr ? "" : field.name;
    auto cells = ArrowCells::For(field);
    const char* type = (field.dictionary != nullptr ? *field.dictionary : field).format;
    if (const std::string_view zone = ArrowFormat::ZoneName(type); !cells && !zone.empty()) {
      FailInput(AtColumn(info_.source, name),
                "this system does not know its time zone, {}.\nInstall tzdata, or convert "
                "the column to a zone with a name such as \"Europe/Berlin\".",
                Quoted(zone));
    }
    if (!cells) {
      FailInput(AtColumn(info_.source, name),
                "twofold cannot read its Arrow type.\nConvert it, or remove it.");
    }
    MeasureLevel measure = MeasureLevel::kUnknown;
    if (field.dictionary != nullptr) {
      if (nominal.contains(name)) measure = MeasureLevel::kNominal;
      if ((field.flags & ARROW_FLAG_DICTIONARY_ORDERED) != 0) measure = MeasureLevel::kOrdinal;
    }
    has_order_ |= measure != MeasureLevel::kUnknown;
    info_.columns.push_back({.name = name,
                             .storage = cells->format().storage(),
                             .dialect = Dialect::kArrow,
                             .type = type,
                             .measure = measure,
                             .read_otherwise_before = cells->zoned()});
    cells_.push_back(std::move(*cells));
  }

  bool HasRow() {
    while (!done_ && next_ == (*batch_)->length) {
      batch_ = std::make_shared<Batch::element_type>();
      next_ = 0;
      Check(stream_->get_next(stream_.get(), batch_->get()));
      done_ = !*batch_;
    }
    if (has_order_ && !first_ && !done_) first_ = batch_;
    return !done_;
  }

  /// The producer's own message may quote a cell, so it is never asked for.
  void Check(int error) const {
    if (error == ENOMEM) FailSystem("cannot read {}: out of memory.", info_.source);
    if (error != 0) {
      FailInput(In(info_.source), "the data is damaged or cannot be decoded, after {} rows.",
                row_.load());
    }
  }

  ArrowOwned<ArrowArrayStream> stream_;
  Batch batch_ = std::make_shared<Batch::element_type>();
  /// The first batch with rows, if its dictionaries give an order.
  Batch first_;
  bool has_order_ = false;
  TableInfo info_;
  std::vector<ArrowCells> cells_;
  int64_t next_ = 0;
  /// Of the block before, as a guess at the next.
  int64_t last_rows_ = 0;
  bool done_ = false;
  std::atomic<uint64_t> row_ = 0;
  uint64_t total_;
};

}  // namespace

std::unique_ptr<TableReader> ReadArrow(ArrowOwned<ArrowArrayStream> stream, std::string source,
                                       uint64_t rows, std::span<const std::string> nominal) {
  return std::make_unique<ArrowReader>(std::move(stream), std::move(source), rows, nominal);
}

}  // namespace twofold
