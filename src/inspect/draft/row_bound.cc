#include "inspect/draft/row_bound.h"

#include <algorithm>

#include "base/text_index.h"
#include "input/linked/key_reader.h"
#include "schema/linked/linked_schema.h"
#include "schema/unit.h"

namespace twofold {

std::vector<uint64_t> RowsOfEachKey(const TableSource& source,
                                    const std::vector<std::string>& names,
                                    const std::vector<std::string>& missing, Monitor& monitor) {
  const std::unique_ptr<TableReader> reader = source.open(nullptr);
  KeyReader key(PositionsOf(names, reader->info()), missing);
  TextIndex keys;
  std::vector<uint64_t> counts;
  for (CellBlock block; reader->Next(block);) {
    for (size_t row = 0; row < block.rows; ++row) {
      const std::optional<std::string_view> text = key.Read(block, row);
      if (!text) continue;
      const uint32_t number = keys.Add(*text);
      counts.resize(keys.size());
      ++counts[number];
    }
    monitor.Progress("Counting rows", 0, 0);
  }
  std::ranges::sort(counts);
  return counts;
}

size_t RoundRowBound(const std::vector<uint64_t>& counts, size_t min_count) {
  const size_t beyond = std::min(std::max(counts.size() / 200, min_count - 1), counts.size() / 2);
  const uint64_t rows = counts.empty() ? 1 : counts[counts.size() - 1 - beyond];
  // 1 to 6, 8, 10, 15, 20, 30, 40, 50, 60, 80, 100, 150, and so on.
  for (size_t scale = 1;; scale *= 10) {
    for (const size_t tenths : {10, 15, 20, 30, 40, 50, 60, 80}) {
      if (tenths * scale / 10 >= rows) return std::min(tenths * scale / 10, kMostRowsPerUnit);
    }
  }
}

}  // namespace twofold
