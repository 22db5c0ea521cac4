#include "inspect/draft/row_sample.h"

#include <algorithm>
#include <bit>

#include "base/text.h"
#include "base/text_index.h"

namespace twofold {
namespace {

constexpr size_t kMostSampledColumns = 250;
constexpr size_t kMostSampledRows = 16'384;
constexpr size_t kLongestSampled = 96;

}  // namespace

RowSample::RowSample(const std::vector<size_t>& positions)
    : RowSample(positions.size() > kMostSampledColumns ? std::vector<size_t>() : positions,
                kMostSampledRows) {}

RowSample::RowSample(std::vector<size_t> positions, size_t most_rows)
    : positions_(std::move(positions)), most_rows_(most_rows), cells_(positions_.size() + 1) {}

void RowSample::Add(const CellBlock& block) {
  for (size_t row = 0; row < block.rows; ++row) {
    const int level = std::countr_zero(Scatter(seen_++));
    if (level < level_) continue;
    levels_.push_back(level);
    for (size_t i = 0; i < positions_.size(); ++i)
      cells_[i].Add(Trim(block.at(row, positions_[i])).substr(0, kLongestSampled));
    if (levels_.size() > most_rows_) Halve();
  }
}

const TextColumn& RowSample::at(size_t position) const {
  return cells_[std::ranges::find(positions_, position) - positions_.begin()];
}

void RowSample::Halve() {
  ++level_;
  for (TextColumn& cells : cells_) {
    TextColumn kept;
    for (size_t row = 0; row < cells.size(); ++row) {
      if (levels_[row] >= level_) kept.Add(cells[row]);
    }
    cells = std::move(kept);
  }
  std::erase_if(levels_, [this](int level) { return level < level_; });
}

}  // namespace twofold
