#include "privacy/mechanism/bulk_draws.h"

#include <algorithm>
#include <cstring>

namespace twofold {
namespace {

template <typename Word>
void FillWords(RandomStream& random, std::span<Word> words) {
  // Fill starts a new block of the cipher, which a few words would waste.
  if (words.size() >= 64) return random.Fill(std::as_writable_bytes(words));
  for (Word& word : words) word = random.Next<Word>();
}

}  // namespace

void DrawChances(uint64_t threshold, RandomStream& random, std::span<uint8_t> hits) {
  // Compares a uniform 53-bit integer with the threshold. Its low bits matter only on a tie.
  constexpr int kLowBits = 53 - 8;
  constexpr uint8_t kTie = 2;
  const auto high = static_cast<uint8_t>(threshold >> kLowBits);
  const uint64_t low = threshold & ((uint64_t{1} << kLowBits) - 1);
  FillWords(random, hits);
  for (uint8_t& hit : hits) hit = hit == high ? kTie : static_cast<uint8_t>(hit < high);
  uint8_t* const end = hits.data() + hits.size();
  for (auto* tie = hits.data(); (tie = static_cast<uint8_t*>(std::memchr(tie, kTie, end - tie)));) {
    *tie = random.Next<uint64_t>() >> (64 - kLowBits) < low;
  }
}

void DrawBelow(uint16_t bound, RandomStream& random, std::span<uint16_t> values) {
  if (bound == 1) return void(std::ranges::fill(values, 0));
  // Multiplies and rejects the biased remainder (Lemire, 2019).
  constexpr uint16_t kRejected = UINT16_MAX;
  const auto floor = static_cast<uint16_t>(65'536 % bound);
  FillWords(random, values);
  uint16_t any_rejected = 0;
  for (uint16_t& value : values) {
    const uint16_t rejected =
        static_cast<uint16_t>(uint32_t{value} * bound) < floor ? kRejected : 0;
    value = static_cast<uint16_t>(uint32_t{value} * bound >> 16) | rejected;
    any_rejected |= rejected;
  }
  if (any_rejected == 0) return;
  for (uint16_t& value : values) {
    if (value == kRejected) value = static_cast<uint16_t>(random.Below(bound));
  }
}

}  // namespace twofold
