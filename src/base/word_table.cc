#include "base/word_table.h"

namespace twofold {

WordTable::WordTable(const std::vector<std::pair<std::string, Code>>& texts) {
  for (const auto& [text, code] : texts) {
    if (text.size() > kLongest || entries_.size() == UINT16_MAX) continue;
    std::array<char, kLongest> padded{};
    std::ranges::copy(text, padded.begin());
    entries_.push_back(
        {Load<kWords>({padded.data(), text.size()}), static_cast<uint32_t>(text.size()), code});
    words_ = std::max(words_, (text.size() + 7) / 8);
  }
  constexpr size_t kSlotsPerEntry = 16;
  slots_.resize(std::bit_ceil(kSlotsPerEntry * entries_.size()));
  shift_ = 64 - std::countr_zero(slots_.size());

  constexpr int kAttempts = 32;
  constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  uint64_t best = kGoldenRatio;
  size_t fewest = SIZE_MAX;
  uint64_t multiplier = kGoldenRatio;
  for (int attempt = 0; attempt < kAttempts && fewest > 0; ++attempt, multiplier *= kGoldenRatio) {
    if (const size_t lost = Place(multiplier); lost < fewest) {
      fewest = lost;
      best = multiplier;
    }
  }
  Place(best);
}

size_t WordTable::Place(uint64_t multiplier) {
  multiplier_ = multiplier;
  std::ranges::fill(slots_, 0);
  size_t lost = 0;
  for (size_t i = 1; i < entries_.size(); ++i) {
    uint16_t& slot = slots_[Slot(entries_[i].words)];
    if (slot == 0) {
      slot = static_cast<uint16_t>(i);
    } else {
      ++lost;
    }
  }
  return lost;
}

}  // namespace twofold
