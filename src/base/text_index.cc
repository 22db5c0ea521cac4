#include "base/text_index.h"

#include <algorithm>
#include <cstring>

#include "base/fail.h"

namespace twofold {

namespace {

template <typename Word>
uint64_t WordAt(const char* at) {
  Word word = 0;
  std::memcpy(&word, at, sizeof word);
  return word;
}

/// The bits of a slot that its number does not need hold bits of the hash, which spare most
/// comparisons of texts.
uint32_t TagOf(uint64_t hash, size_t mask) { return static_cast<uint32_t>((hash >> 32) & ~mask); }

}  // namespace

uint64_t HashText(std::string_view text) {
  const char* const at = text.data();
  const size_t size = text.size();
  uint64_t hash = size * 0x9e3779b97f4a7c15;
  // The last word may overlap the one before.
  if (size >= 8) {
    for (size_t i = 0; i + 8 < size; i += 8) hash = Scatter(hash ^ WordAt<uint64_t>(at + i));
    hash ^= WordAt<uint64_t>(at + size - 8);
  } else if (size >= 4) {
    hash ^= WordAt<uint32_t>(at) << 32 | WordAt<uint32_t>(at + size - 4);
  } else if (size > 0) {
    hash ^= WordAt<uint8_t>(at) << 16 | WordAt<uint8_t>(at + size / 2) << 8 |
            WordAt<uint8_t>(at + size - 1);
  }
  return Scatter(hash);
}

size_t TextIndex::Probe(std::string_view text) const {
  const size_t mask = slots_.size() - 1;
  const uint64_t hash = HashText(text);
  const uint32_t tag = TagOf(hash, mask);
  size_t slot = hash & mask;
  while (slots_[slot] != 0 &&
         ((slots_[slot] & ~mask) != tag || texts_[(slots_[slot] & mask) - 1] != text)) {
    slot = (slot + 1) & mask;
  }
  return slot;
}

uint32_t TextIndex::Add(std::string_view text) {
  uint32_t& slot = slots_[Probe(text)];
  if (slot != 0) return (slot & (slots_.size() - 1)) - 1;
  if (bytes() + text.size() > UINT32_MAX) FailInput("a column has more than 4 GB of keys.");
  texts_.Add(text);
  const auto count = static_cast<uint32_t>(size());
  const auto filled = [this](uint32_t number) {
    return TagOf(HashText(texts_[number]), slots_.size() - 1) | (number + 1);
  };
  slot = filled(count - 1);
  if (2 * size() > slots_.size()) {
    slots_.assign(2 * slots_.size(), 0);
    for (uint32_t i = 0; i < count; ++i) slots_[Probe(texts_[i])] = filled(i);
  }
  return count - 1;
}

std::optional<uint32_t> TextIndex::Find(std::string_view text) const {
  const uint32_t slot = slots_[Probe(text)];
  if (slot == 0) return std::nullopt;
  return (slot & (slots_.size() - 1)) - 1;
}

void TextIndex::Clear() {
  texts_.Clear();
  std::ranges::fill(slots_, 0);
}

}  // namespace twofold
