#include "inspect/draft/owners.h"

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace twofold {
namespace {

template <typename SomeShape, typename Action>
void ForEachMisfit(SomeShape& shape, const Action& action) {
  const auto visit = [&](auto& range) {
    for (auto& [cell, rows] : range.misfits) action(cell, rows);
  };
  for (auto* range : {&shape.numbers, &shape.months, &shape.times}) visit(*range);
  for (auto& range : shape.dates) visit(range);
}

}  // namespace

void CellOwners::Add(const CellBlock& block, size_t position, std::span<const uint64_t> owners,
                     const ColumnProfile& profile) {
  // Only the cells that the profile holds are followed, which bounds the memory.
  ForEachMisfit(profile.shape,
                [&](const std::string& cell, uint64_t) { cells_.try_emplace(HashText(cell)); });
  for (size_t row = 0; row < block.rows; ++row) {
    const uint64_t cell = HashText(Trim(block.at(row, position)));
    const auto found = profile.values ? cells_.try_emplace(cell).first : cells_.find(cell);
    if (found == cells_.end()) continue;
    auto& [known, count] = found->second;
    if (count < kMany && std::count(known.begin(), known.begin() + count, owners[row]) == 0)
      known[count++] = owners[row];
  }
}

uint64_t CellOwners::CountOf(std::string_view cell, uint64_t rows) const {
  const size_t people = cells_.at(HashText(cell)).count;
  return people < kMany ? people : rows;
}

void CellOwners::Recount(ColumnProfile& profile) const {
  ForEachMisfit(profile.shape,
                [&](const std::string& cell, uint64_t& rows) { rows = CountOf(cell, rows); });
  if (!profile.values) return;
  auto& [cells, counts] = *profile.values;
  uint64_t personal_rows = 0;
  uint64_t present = 0;
  for (size_t i = 0; i < counts.size(); ++i) {
    const uint64_t rows = std::exchange(counts[i], CountOf(cells[i], counts[i]));
    personal_rows += counts[i] == 1 ? rows : 0;
    present += counts[i];
  }
  profile.personal = 2 * personal_rows > profile.present;
  profile.present = present;
}

}  // namespace twofold
