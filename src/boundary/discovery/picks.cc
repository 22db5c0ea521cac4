#include "boundary/discovery/picks.h"

#include <algorithm>

#include "input/linked/table_scan.h"
#include "privacy/random/random.h"

namespace twofold {

Picks PickRows(const LinkedSchema& schema, const LinkedInput& input, const Key& key,
               Monitor& monitor) {
  RandomStream random(key);
  TableScan scan(schema, input, monitor);
  Picks picks;
  for (size_t t = 0; t < (schema.one_file ? 1 : schema.tables.size()); ++t) {
    std::vector<uint64_t>& picked = picks.positions.emplace_back();
    std::vector<uint32_t> seen;
    scan.Read(t, [&](const TableScan::Block& block) {
      picked.resize(scan.rows(0));
      seen.resize(scan.rows(0));
      for (size_t row = 0; row < block.rows.size(); ++row) {
        const uint32_t person = scan.Ancestor(t, block.rows[row], 0);
        if (random.Below(++seen[person]) == 0) picked[person] = block.cells.positions[row];
      }
    });
    // Positions are counted from 1.
    std::erase(picked, 0);
    std::ranges::sort(picked);
  }
  picks.people = scan.rows(0);
  return picks;
}

}  // namespace twofold
