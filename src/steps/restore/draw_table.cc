#include "steps/restore/draw_table.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

namespace twofold {
namespace {

constexpr Code kEmptySlot = UINT16_MAX;

}  // namespace

DrawTable::DrawTable(size_t size)
    : slots_each_(std::min<size_t>(std::bit_ceil(32 * size), 256)), rest_(size) {}

void DrawTable::Add(std::span<const double> weights) {
  const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
  const size_t end = slots_.size() + slots_each_;
  std::vector<double> rest;
  for (const double weight : weights) {
    double whole = 0;
    const double part = std::modf(weight / sum * static_cast<double>(slots_each_), &whole);
    slots_.insert(slots_.end(), static_cast<size_t>(whole), static_cast<Code>(rest.size()));
    rest.push_back(part);
  }
  rest_.Add(slots_.size() < end ? rest : weights);
  slots_.resize(end, kEmptySlot);
}

void DrawTable::Draw(std::span<const uint16_t> distributions, RandomStream& random,
                     Code* values) const {
  constexpr size_t kAtOnce = 2048;
  std::array<uint8_t, kAtOnce> bytes;
  std::array<uint16_t, kAtOnce> missed;
  const Code* const slots = slots_.data();
  const size_t each = slots_each_;
  for (size_t first = 0; first < distributions.size(); first += kAtOnce) {
    const size_t count = std::min(kAtOnce, distributions.size() - first);
    const uint16_t* const from = &distributions[first];
    Code* const to = values + first;
    random.FillShort(std::as_writable_bytes(std::span(bytes).first(count)));
    size_t misses = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; ++i) {
      const Code value = slots[from[i] * each + (bytes[i] & (each - 1))];
      to[i] = value;
      missed[misses] = static_cast<uint16_t>(i);
      misses += value == kEmptySlot;
    }
    for (const size_t i : std::span(missed).first(misses)) {
      to[i] = rest_.Draw(from[i], random.Next<uint32_t>());
    }
  }
}

}  // namespace twofold
