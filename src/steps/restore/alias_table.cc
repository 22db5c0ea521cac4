#include "steps/restore/alias_table.h"

#include <numeric>

namespace twofold {

void AliasTable::Add(std::span<const double> weights) {
  const double scale =
      static_cast<double>(size_) / std::accumulate(weights.begin(), weights.end(), 0.0);
  const size_t first = cells_.size();
  std::vector<double> mass;
  std::vector<Code> small;
  std::vector<Code> large;
  for (size_t v = 0; v < size_; ++v) {
    const auto value = static_cast<Code>(v);
    mass.push_back(weights[v] * scale);
    (mass[v] < 1 ? small : large).push_back(value);
    cells_.push_back({0, {value, value}});
  }
  while (!small.empty() && !large.empty()) {
    const Code low = small.back();
    const Code high = large.back();
    small.pop_back();
    cells_[first + low] = {static_cast<uint32_t>(mass[low] * 0x1p32), {low, high}};
    mass[high] -= 1 - mass[low];
    if (mass[high] < 1) {
      large.pop_back();
      small.push_back(high);
    }
  }
}

}  // namespace twofold
