#include "base/text_index.h"

#include <algorithm>
#include <functional>

#include "base/fail.h"

namespace twofold {

uint64_t HashText(std::string_view text) { return std::hash<std::string_view>()(text); }

size_t TextIndex::Probe(std::string_view text) const {
  const size_t mask = slots_.size() - 1;
  size_t slot = HashText(text) & mask;
  while (slots_[slot] != 0 && texts_[slots_[slot] - 1] != text) slot = (slot + 1) & mask;
  return slot;
}

uint32_t TextIndex::Add(std::string_view text) {
  uint32_t& slot = slots_[Probe(text)];
  if (slot != 0) return slot - 1;
  if (bytes() + text.size() > UINT32_MAX) FailInput("a column has more than 4 GB of keys.");
  texts_.Add(text);
  const auto count = static_cast<uint32_t>(size());
  slot = count;
  if (2 * size() > slots_.size()) {
    slots_.assign(2 * slots_.size(), 0);
    for (uint32_t i = 0; i < count; ++i) slots_[Probe(texts_[i])] = i + 1;
  }
  return count - 1;
}

std::optional<uint32_t> TextIndex::Find(std::string_view text) const {
  const uint32_t slot = slots_[Probe(text)];
  return slot == 0 ? std::nullopt : std::optional(slot - 1);
}

void TextIndex::Clear() {
  texts_.Clear();
  std::ranges::fill(slots_, 0);
}

}  // namespace twofold
