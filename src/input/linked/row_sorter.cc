#include "input/linked/row_sorter.h"

#include <algorithm>
#include <numeric>

#include "schema/code_sets.h"

namespace twofold {

RowSorter::RowSorter(const PrivateTable& table) : table_(table) {
  if (table.order_by && !AscendsInNumbers(table.schema.columns[*table.order_by]))
    ranks_ = RanksOf(table.schema.columns[*table.order_by]);
}

void RowSorter::Add(const TableScan::Block& block) {
  const std::vector<std::vector<Code>>& codes = block.raw.codes().columns;
  const std::vector<ColumnCodes>& first = table_.schema.sequence.first;
  if (!table_.order_by) {
    for (size_t row = 0; row < block.rows.size() && !first.empty(); ++row) {
      const auto holds = [&](const ColumnCodes& term) {
        return std::ranges::binary_search(term.codes, codes[term.column][row]);
      };
      keys_.push_back(std::ranges::all_of(first, holds) ? 0 : 1);
      exact_.push_back(false);
    }
    return;
  }
  const size_t c = *table_.order_by;
  const Column& column = table_.schema.columns[c];
  if (column.binned() && !numbers_)
    numbers_.emplace(column, table_.schema.missing, block.info.notation);
  for (size_t row = 0; row < block.rows.size(); ++row) {
    const Code code = codes[c][row];
    // A row without a value comes last.
    int64_t key = INT64_MAX;
    if (code < ranks_.size()) key = static_cast<int64_t>(ranks_[code]);
    if (ranks_.empty() && code < column.bin_count())
      key = numbers_->Units(block.cells.at(row, *block.encoder.position(c)))
                .value_or(column.bins[code]);
    keys_.push_back(key);
    exact_.push_back(code < ranks_.size() ||
                     (code < column.bin_count() && column.bins[code] + 1 == column.bins[code + 1]));
  }
}

RowSorter::Arranged RowSorter::Arrange(std::span<const uint32_t> parents, size_t count) const {
  std::vector<uint32_t> ends(count + 1);
  for (const uint32_t parent : parents) {
    if (parent != kNoRow) ++ends[parent + 1];
  }
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<uint32_t> grouped(ends.back());
  for (uint32_t row = 0; row < parents.size(); ++row) {
    if (parents[row] != kNoRow) grouped[ends[parents[row]]++] = row;
  }

  Arranged arranged{.starts = {0}, .cut = parents.size() - grouped.size()};
  arranged.rows.reserve(grouped.size());
  for (size_t parent = 0, from = 0; parent < count; from = ends[parent++]) {
    const std::span<uint32_t> rows = std::span(grouped).subspan(from, ends[parent] - from);
    if (!keys_.empty())
      std::ranges::sort(rows, {}, [&](uint32_t row) { return std::pair(keys_[row], row); });
    for (size_t i = 0; i < rows.size(); ++i) {
      if (i > 0 && !keys_.empty() && exact_[rows[i]] && keys_[rows[i]] == keys_[rows[i - 1]]) {
        ++arranged.repeated;
      } else if (i > 0 && table_.order_by && keys_[rows[i]] == INT64_MAX) {
        ++arranged.unordered;
      } else if (arranged.rows.size() - arranged.starts.back() == table_.max_rows()) {
        ++arranged.cut;
      } else {
        arranged.rows.push_back(rows[i]);
      }
    }
    arranged.starts.push_back(static_cast<uint32_t>(arranged.rows.size()));
  }
  return arranged;
}

}  // namespace twofold
