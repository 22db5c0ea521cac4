#include "input/reblock.h"

#include <vector>

namespace twofold {
namespace {

class ReblockingReader : public TableReader {
 public:
  ReblockingReader(std::unique_ptr<TableReader> inner, size_t rows)
      : inner_(std::move(inner)), rows_(rows) {}

  [[nodiscard]] const TableInfo& info() const override { return inner_->info(); }
  [[nodiscard]] double progress() const override { return inner_->progress(); }

  bool Fetch(CellBlock& block) override {
    constexpr size_t kMostBytes = size_t{16} << 20;
    block.Start(info().columns.size());
    while (!ended_ && block.rows < rows_ && block.bytes.size() < kMostBytes) {
      if (next_ == held_.rows) {
        ended_ = !inner_->Next(held_);
        next_ = 0;
        continue;
      }
      for (size_t c = 0; c < block.columns; ++c) block.AddCell(held_.at(next_, c));
      block.EndRow(held_.positions[next_++]);
    }
    return block.rows > 0;
  }

 private:
  std::unique_ptr<TableReader> inner_;
  size_t rows_;
  CellBlock held_;
  size_t next_ = 0;
  bool ended_ = false;
};

struct HeldTable {
  TableInfo info;
  std::vector<CellBlock> blocks;
};

class HeldReader : public TableReader {
 public:
  explicit HeldReader(std::shared_ptr<const HeldTable> table) : table_(std::move(table)) {}

  [[nodiscard]] const TableInfo& info() const override { return table_->info; }

  bool Fetch(CellBlock& block) override {
    if (next_ == table_->blocks.size()) return false;
    block = table_->blocks[next_++];
    return true;
  }

 private:
  std::shared_ptr<const HeldTable> table_;
  size_t next_ = 0;
};

}  // namespace

std::unique_ptr<TableReader> Reblocked(std::unique_ptr<TableReader> reader, size_t rows) {
  return std::make_unique<ReblockingReader>(std::move(reader), rows);
}

TableSource HeldInMemory(TableReader& reader) {
  const auto table = std::make_shared<HeldTable>(HeldTable{reader.info()});
  for (CellBlock block; reader.Next(block);) table->blocks.push_back(block);
  return {.open = [table](const Schema*) { return std::make_unique<HeldReader>(table); }};
}

}  // namespace twofold
