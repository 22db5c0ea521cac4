#include "steps/restore/balancer.h"

#include <algorithm>

namespace twofold {
namespace {

// A larger table has too few people in each cell to be balanced.
constexpr size_t kLargestBalanced = 1024;
constexpr size_t kMostBalanced = 256;

}  // namespace

Balancer::Balancer(const Schema& schema) {
  size_t cells = 0;
  const auto add = [&](size_t first, size_t second, size_t stride, size_t size, int32_t weight) {
    tables_.push_back({static_cast<uint32_t>(first), static_cast<uint32_t>(second),
                       static_cast<uint32_t>(stride), static_cast<uint32_t>(cells), weight});
    cells += size;
  };
  std::vector<size_t> varying;
  for (size_t c = 0; c < schema.columns.size(); ++c) {
    const Column& column = schema.columns[c];
    if (!column.coded() || column.size() < 2) continue;
    varying.push_back(c);
    if (column.is_protected()) add(c, c, 0, column.size(), /*weight=*/2);
  }
  for (size_t gap = 1; gap < varying.size() && tables_.size() < kMostBalanced; ++gap) {
    for (size_t i = 0; i + gap < varying.size(); ++i) {
      const Column& first = schema.columns[varying[i]];
      const Column& second = schema.columns[varying[i + gap]];
      const size_t size = first.size() * second.size();
      if (size > kLargestBalanced || !(first.is_protected() || second.is_protected())) continue;
      add(varying[i], varying[i + gap], second.size(), size, /*weight=*/1);
    }
  }
  surplus_.resize(cells);
}

bool Balancer::PreferSecond(std::span<const Code> first, std::span<const Code> second) {
  if (std::ranges::equal(first, second)) return false;
  const auto cell = [this](const Table& table, std::span<const Code> row) -> int32_t& {
    return surplus_[table.offset + row[table.first] * table.stride + row[table.second]];
  };
  int64_t lean = 0;
  for (const Table& table : tables_) lean += cell(table, first) - cell(table, second);
  const int32_t sign = lean > 0 ? -1 : 1;
  for (const Table& table : tables_) {
    cell(table, first) += sign * table.weight;
    cell(table, second) -= sign * table.weight;
  }
  return lean > 0;
}

}  // namespace twofold
