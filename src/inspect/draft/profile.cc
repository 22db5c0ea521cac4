#include "inspect/draft/profile.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

#include "base/pipeline.h"
#include "base/text.h"
#include "input/linked/key_reader.h"
#include "inspect/draft/owners.h"

namespace twofold {
namespace {

/// Room for variant spellings of a full list of values.
constexpr size_t kMaxSpellings = 2 * kMaxValues;
constexpr size_t kMaxValueBytes = size_t{2} << 20;
constexpr size_t kMaxSampleRows = 16'384;
/// Very wide tables share these among their columns.
constexpr size_t kSharedCells = 2'000'000;
constexpr size_t kMostMisfits = 12;
constexpr size_t kLongestMisfit = 40;

struct BlockColumn {
  CellCounts counts;
  /// Between blocks, it says which readings are still worth trying.
  Shape shape;
};

struct Slot {
  CellBlock block;
  std::vector<BlockColumn> columns;
};

void CountBlock(const CellBlock& block, size_t position, const Notation& notation,
                const MissingSpellings& missing, BlockColumn& out) {
  out.counts.cells.Clear();
  out.counts.counts.clear();
  for (size_t row = 0; row < block.rows; ++row) out.counts.Add(block.at(row, position), 1);
  for (size_t i = 0; i < out.counts.cells.size(); ++i) {
    const std::string_view cell = Trim(out.counts.cells[i]);
    if (!missing.MayHave(cell)) out.shape.Add(cell, out.counts.counts[i], notation);
  }
}

void MergeBlock(BlockColumn& block, const MissingSpellings& missing, size_t most_spellings,
                ColumnProfile& profile) {
  profile.shape.Merge(block.shape);
  block.shape = profile.shape.Emptied();
  for (size_t i = 0; i < block.counts.cells.size(); ++i) {
    const std::string_view cell = Trim(block.counts.cells[i]);
    const uint64_t count = block.counts.counts[i];
    if (missing.MayHave(cell)) {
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

  /// `owners` has a hash for each row's person, or is empty if each row is a person.
  void Add(const CellBlock& block, uint64_t first_row, std::span<const uint64_t> owners) {
    for (size_t row = 0; row < block.rows; ++row) {
      const int level = std::countr_zero(Scatter(first_row + row));
      if (level < level_) continue;
      rows_.push_back({level, owners.empty() ? first_row + row : owners[row]});
      for (size_t i = 0; i < positions_.size(); ++i) {
        cells_[i].Add(Trim(block.at(row, positions_[i])).substr(0, kLongestSampled));
      }
      if (rows_.size() > most_rows_) Halve();
    }
  }

  [[nodiscard]] TextColumn Take(size_t i) { return std::move(cells_[i]); }
  [[nodiscard]] uint64_t OwnerOf(size_t row) const { return rows_[row].owner; }

 private:
  struct Row {
    int level;
    uint64_t owner;
  };

  void Halve() {
    ++level_;
    for (TextColumn& cells : cells_) {
      TextColumn kept;
      for (size_t row = 0; row < rows_.size(); ++row) {
        if (rows_[row].level >= level_) kept.Add(cells[row]);
      }
      cells = std::move(kept);
    }
    std::erase_if(rows_, [this](const Row& row) { return row.level < level_; });
  }

  std::vector<size_t> positions_;
  size_t most_rows_;
  int level_ = 0;
  std::vector<Row> rows_;
  std::vector<TextColumn> cells_;
};

}  // namespace

void Shape::Range::Add(std::optional<double> value, std::string_view cell, uint64_t count) {
  if (value) {
    least = std::min(least, *value);
    most = std::max(most, *value);
  } else if (cell.size() > kLongestMisfit) {
    Merge({.holds = false});
  } else {
    Merge({.misfits = {{std::string(cell), count}}});
  }
}

void Shape::Range::Merge(const Range& other) {
  least = std::min(least, other.least);
  most = std::max(most, other.most);
  for (const auto& [cell, count] : other.misfits) misfits[cell] += count;
  if (!holds || !other.holds || misfits.size() > kMostMisfits) *this = {.holds = false};
}

void Shape::Add(std::string_view cell, uint64_t count, const Notation& notation) {
  if (numbers.holds) {
    const std::optional<Number> number = ParseNumber(cell, notation.decimal);
    numbers.Add(number ? std::optional(number->value()) : std::nullopt, cell, count);
    if (number) decimals = std::max(decimals, -number->exponent);
    leading_zero |= number && cell.size() > 1 && cell[0] == '0' && IsDigit(cell[1]);
  }
  other_mark = other_mark && ParseNumber(cell, notation.decimal == '.' ? ',' : '.');
  for (size_t i = 0; i < dates.size(); ++i) {
    if (dates[i].holds) dates[i].Add(ParseDate(cell, kDateReadings[i]), cell, count);
  }
  if (months.holds) months.Add(ParseMonth(cell, std::nullopt), cell, count);
  if (times.holds) times.Add(ParseTime(cell), cell, count);
}

void Shape::Merge(const Shape& other) {
  numbers.Merge(other.numbers);
  other_mark &= other.other_mark;
  leading_zero = numbers.holds && (leading_zero || other.leading_zero);
  decimals = numbers.holds ? std::max(decimals, other.decimals) : 0;
  for (size_t i = 0; i < dates.size(); ++i) dates[i].Merge(other.dates[i]);
  months.Merge(other.months);
  times.Merge(other.times);
}

Shape Shape::Emptied() const {
  Shape empty{.numbers = {numbers.holds},
              .other_mark = other_mark,
              .months = {months.holds},
              .times = {times.holds}};
  for (size_t i = 0; i < dates.size(); ++i) empty.dates[i].holds = dates[i].holds;
  return empty;
}

void CellCounts::Add(std::string_view cell, uint64_t count) {
  const uint32_t number = cells.Add(cell);
  if (number == counts.size()) counts.push_back(0);
  counts[number] += count;
}

TableProfile ProfileTable(TableReader& reader, const std::vector<bool>& wanted,
                          const std::vector<std::string>& missing,
                          const std::vector<std::string>& owner, size_t threads, Monitor& monitor) {
  const MissingSpellings blank(missing, reader.info().notation.decimal);
  TableProfile table{.info = reader.info()};
  table.columns.resize(wanted.size());
  std::vector<size_t> positions;
  for (size_t c = 0; c < wanted.size(); ++c) {
    if (wanted[c]) positions.push_back(c);
  }
  const size_t share = std::max<size_t>(kSharedCells / (positions.size() + 1), 256);
  RowSample sample(positions, std::min(share, kMaxSampleRows));
  KeyReader key(PositionsOf(owner, table.info), missing);
  std::vector<CellOwners> owned(owner.empty() ? 0 : positions.size());
  std::vector<Slot> slots(Pipeline::Slots(threads));
  Pipeline{
      .fetch = [&](size_t slot) { return reader.Fetch(slots[slot].block); },
      .work =
          [&](size_t slot, size_t /*item*/, size_t /*thread*/) {
            auto& [block, columns] = slots[slot];
            reader.Split(block);
            columns.resize(positions.size());
            for (size_t i = 0; i < positions.size(); ++i) {
              CountBlock(block, positions[i], table.info.notation, blank, columns[i]);
            }
          },
      .finish =
          [&](size_t slot) {
            auto& [block, columns] = slots[slot];
            for (size_t i = 0; i < positions.size(); ++i) {
              MergeBlock(columns[i], blank, std::min(share, kMaxSpellings),
                         table.columns[positions[i]]);
            }
            std::vector<uint64_t> owners(owner.empty() ? 0 : block.rows);
            for (size_t row = 0; row < owners.size(); ++row)
              owners[row] = HashText(key.Read(block, row).value_or(""));
            for (size_t i = 0; i < owned.size(); ++i)
              owned[i].Add(block, positions[i], owners, table.columns[positions[i]]);
            sample.Add(block, table.rows, owners);
            table.rows += block.rows;
          },
      .poll = [&] { monitor.Progress("drafting", std::lround(1000 * reader.progress()), 1000); },
  }
      .Run(threads);
  for (size_t i = 0; i < positions.size(); ++i) {
    ColumnProfile& profile = table.columns[positions[i]];
    profile.order = reader.Order(positions[i]);
    for (const ValueLabel& entry : table.info.columns[positions[i]].value_labels) {
      if (entry.cell.empty()) continue;
      profile.codes.emplace(Trim(entry.cell), entry.code);
      // A label such as "N/A" names a code, and is not how the table spells missing.
      profile.blanks.erase(std::string(Trim(entry.cell)));
    }
    TextColumn rows = sample.Take(i);
    if (!owner.empty()) owned[i].Recount(profile);
    std::set<std::pair<uint64_t, std::string_view>> seen;
    for (size_t row = 0; row < rows.size(); ++row) {
      const bool again = !owner.empty() && !seen.emplace(sample.OwnerOf(row), rows[row]).second;
      if (!again && !blank.MayHave(rows[row])) profile.sample.Add(rows[row]);
    }
    if (positions.size() <= kMostRelatedColumns) profile.rows = std::move(rows);
  }
  return table;
}

}  // namespace twofold
