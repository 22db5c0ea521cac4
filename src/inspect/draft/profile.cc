#include "inspect/draft/profile.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/pipeline.h"
#include "base/text.h"

namespace twofold {
namespace {

/// Room for variant spellings of a full list of values.
constexpr size_t kMaxSpellings = 2 * kMaxValues;
constexpr size_t kMaxValueBytes = size_t{2} << 20;
constexpr size_t kMaxSampleRows = 16'384;
constexpr size_t kLongestSampled = 64;
/// Very wide tables share these among their columns.
constexpr size_t kSharedCells = 4'000'000;

struct BlockColumn {
  CellCounts counts;
  Shape shape;
};

struct Slot {
  CellBlock block;
  std::vector<BlockColumn> columns;
};

void CountBlock(const CellBlock& block, size_t position, const Notation& notation,
                BlockColumn& out) {
  out.counts.cells.Clear();
  out.counts.counts.clear();
  out.shape = {};
  for (size_t row = 0; row < block.rows; ++row) out.counts.Add(block.at(row, position), 1);
  for (size_t i = 0; i < out.counts.cells.size(); ++i) {
    const std::string_view cell = Trim(out.counts.cells[i]);
    if (!IsBlank(cell)) out.shape.Add(cell, notation);
  }
}

void MergeBlock(const BlockColumn& block, size_t most_spellings, ColumnProfile& profile) {
  profile.shape.Merge(block.shape);
  for (size_t i = 0; i < block.counts.cells.size(); ++i) {
    const std::string_view cell = Trim(block.counts.cells[i]);
    const uint64_t count = block.counts.counts[i];
    if (IsBlank(cell)) {
      profile.blanks[std::string(cell)] += count;
      continue;
    }
    profile.present += count;
    if (!profile.values) continue;
    profile.values->Add(cell, count);
    const TextIndex& cells = profile.values->cells;
    if (cells.size() > most_spellings || cells.bytes() > kMaxValueBytes) profile.values.reset();
  }
}

/// Keeps the rows whose scattered number ends in `level_` zero bits, and raises the level whenever
/// they become too many.
class RowSample {
 public:
  RowSample(const std::vector<size_t>& positions, size_t most_rows)
      : positions_(positions), most_rows_(most_rows), cells_(positions.size()) {}

  void Add(const CellBlock& block, uint64_t first_row) {
    for (size_t row = 0; row < block.rows; ++row) {
      const int level = std::countr_zero(Scatter(first_row + row));
      if (level < level_) continue;
      levels_.push_back(level);
      for (size_t i = 0; i < positions_.size(); ++i) {
        cells_[i].Add(Trim(block.at(row, positions_[i])).substr(0, kLongestSampled));
      }
      if (levels_.size() > most_rows_) Halve();
    }
  }

  [[nodiscard]] TextColumn Present(size_t i) const {
    TextColumn present;
    for (size_t row = 0; row < levels_.size(); ++row) {
      if (!IsBlank(cells_[i][row])) present.Add(cells_[i][row]);
    }
    return present;
  }

 private:
  void Halve() {
    ++level_;
    for (TextColumn& cells : cells_) {
      TextColumn kept;
      for (size_t row = 0; row < levels_.size(); ++row) {
        if (levels_[row] >= level_) kept.Add(cells[row]);
      }
      cells = std::move(kept);
    }
    std::erase_if(levels_, [this](int level) { return level < level_; });
  }

  std::vector<size_t> positions_;
  size_t most_rows_;
  int level_ = 0;
  std::vector<int> levels_;
  std::vector<TextColumn> cells_;
};

}  // namespace

bool IsBlank(std::string_view cell) {
  constexpr std::array<std::string_view, 13> kBlanks = {
      "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "nat", "null", "#null!", "\\n", "?", ".", "-"};
  if (cell.empty()) return true;
  if (cell.size() > 6 || IsDigit(cell.back())) return false;
  const std::string folded = Folded(cell);
  // "Nat" and "Nan" are names.
  if (cell == "Nan" || (folded == "nat" && cell != "NaT")) return false;
  return std::ranges::find(kBlanks, folded) != kBlanks.end();
}

void Shape::Range::Add(std::optional<double> value) {
  Merge(value ? Range{true, *value, *value} : Range{.holds = false});
}

void Shape::Range::Merge(const Range& other) {
  holds &= other.holds;
  least = std::min(least, other.least);
  most = std::max(most, other.most);
}

void Shape::Add(std::string_view cell, const Notation& notation) {
  if (numbers.holds) {
    const std::optional<Number> number = ParseNumber(cell, notation.decimal);
    numbers.Add(number ? std::optional(number->value()) : std::nullopt);
    if (number) decimals = std::max(decimals, -number->exponent);
    leading_zero |= cell.size() > 1 && cell[0] == '0' && IsDigit(cell[1]);
  }
  other_mark = other_mark && ParseNumber(cell, notation.decimal == '.' ? ',' : '.');
  for (size_t i = 0; i < dates.size(); ++i) {
    if (dates[i].holds) dates[i].Add(ParseDate(cell, kDateReadings[i]));
  }
}

void Shape::Merge(const Shape& other) {
  numbers.Merge(other.numbers);
  other_mark &= other.other_mark;
  leading_zero |= other.leading_zero;
  decimals = std::max(decimals, other.decimals);
  for (size_t i = 0; i < dates.size(); ++i) dates[i].Merge(other.dates[i]);
}

void CellCounts::Add(std::string_view cell, uint64_t count) {
  const uint32_t number = cells.Add(cell);
  if (number == counts.size()) counts.push_back(0);
  counts[number] += count;
}

TableProfile ProfileTable(TableReader& reader, const std::vector<bool>& wanted, size_t threads,
                          Monitor& monitor) {
  TableProfile table{.info = reader.info()};
  table.columns.resize(wanted.size());
  std::vector<size_t> positions;
  for (size_t c = 0; c < wanted.size(); ++c) {
    if (wanted[c]) positions.push_back(c);
  }
  const size_t share = std::max<size_t>(kSharedCells / (positions.size() + 1), 256);
  RowSample sample(positions, std::min(share, kMaxSampleRows));
  std::vector<Slot> slots(Pipeline::Slots(threads));
  Pipeline{
      .fetch = [&](size_t slot) { return reader.Fetch(slots[slot].block); },
      .work =
          [&](size_t slot, size_t /*item*/, size_t /*thread*/) {
            auto& [block, columns] = slots[slot];
            reader.Split(block);
            columns.resize(positions.size());
            for (size_t i = 0; i < positions.size(); ++i) {
              CountBlock(block, positions[i], table.info.notation, columns[i]);
            }
          },
      .finish =
          [&](size_t slot) {
            const auto& [block, columns] = slots[slot];
            for (size_t i = 0; i < positions.size(); ++i) {
              MergeBlock(columns[i], std::min(share, kMaxSpellings), table.columns[positions[i]]);
            }
            sample.Add(block, table.rows);
            table.rows += block.rows;
          },
      .poll = [&] { monitor.Progress("drafting", std::lround(1000 * reader.progress()), 1000); },
  }
      .Run(threads);
  for (size_t i = 0; i < positions.size(); ++i) {
    table.columns[positions[i]].sample = sample.Present(i);
  }
  return table;
}

}  // namespace twofold
