#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "input/reader.h"
#include "twofold/monitor.h"

namespace twofold {

/// A table in memory; its first row is the header.
using TextTable = std::vector<std::vector<std::string>>;

class TextTableReader : public TableReader {
 public:
  TextTableReader(TextTable table, const std::string& source, size_t block_rows)
      : table_(std::move(table)), info_{.source = source, .has_lines = true}, most_(block_rows) {
    for (const std::string& name : table_[0]) info_.columns.push_back({name});
  }
  [[nodiscard]] const TableInfo& info() const override { return info_; }
  bool Fetch(CellBlock& block) override {
    block.Start(info_.columns.size());
    for (; next_ < table_.size() && block.rows < most_; ++next_) {
      for (const std::string& cell : table_[next_]) block.AddCell(cell);
      block.EndRow(next_ + 1);
    }
    return block.rows > 0;
  }

 private:
  TextTable table_;
  TableInfo info_;
  size_t most_;
  size_t next_ = 1;
};

inline TableSource SourceOf(const TextTable& table, const std::string& source = "t.csv",
                            size_t block_rows = 1000) {
  return {
      [=](const Schema*) { return std::make_unique<TextTableReader>(table, source, block_rows); }};
}

/// Collects what the operator would be told.
struct Transcript : Monitor {
  std::string warnings;
  std::string notes;
  void Warn(std::string_view message) override { warnings.append(message) += '\n'; }
  void Note(std::string_view message) override { notes.append(message) += '\n'; }
};

}  // namespace twofold
