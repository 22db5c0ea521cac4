#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/codes.h"

namespace twofold {

static_assert(std::endian::native == std::endian::little);

/// Stands for no code where a std::optional would cost too much.
inline constexpr Code kNoCode = UINT16_MAX;

inline uint64_t LoadWord(const void* bytes) {
  uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof(word));
  return word;
}

/// Finds short texts with one probe and no branch that depends on the text. It is a cache: a text
/// that is too long, or whose slot another took, is not found. What it finds is exact.
class WordTable {
 public:
  static constexpr size_t kWords = 4;
  static constexpr size_t kLongest = 8 * kWords;

  WordTable() : WordTable(std::vector<std::pair<std::string, Code>>()) {}
  /// Earlier texts win contested slots.
  explicit WordTable(const std::vector<std::pair<std::string, Code>>& texts);

  /// `text` must be followed by `kLongest` readable bytes.
  [[nodiscard]] Code Find(std::string_view text) const {
    Code code = kNoCode;
    FindAll([text](size_t) { return text; }, {&code, 1});
    return code;
  }

  /// Sets each `codes[i]` to what Find gives for `text(i)`.
  template <typename Text>
  void FindAll(Text text, std::span<Code> codes) const {
    const auto with = [&](auto count) {
      for (size_t i = 0; i < codes.size(); ++i) codes[i] = Find<count()>(text(i));
    };
    if (words_ == 1) return with(std::integral_constant<size_t, 1>());
    if (words_ == 2) return with(std::integral_constant<size_t, 2>());
    if (words_ == 3) return with(std::integral_constant<size_t, 3>());
    with(std::integral_constant<size_t, kWords>());
  }

 private:
  using Words = std::array<uint64_t, kWords>;
  struct alignas(64) Entry {
    Words words{};
    uint32_t size = UINT32_MAX;
    Code code = kNoCode;
  };

  /// Read from byte `kLongest - n`, it masks the first n bytes.
  static constexpr std::array<uint64_t, 2 * kWords> kMasks = {UINT64_MAX, UINT64_MAX, UINT64_MAX,
                                                              UINT64_MAX};

  template <size_t Count>
  static Words Load(std::string_view text) {
    const char* mask =
        reinterpret_cast<const char*>(kMasks.data()) + kLongest - std::min(text.size(), kLongest);
    Words words{};
#pragma GCC unroll 4
    for (size_t i = 0; i < Count; ++i) {
      words[i] = LoadWord(text.data() + 8 * i) & LoadWord(mask + 8 * i);
    }
    return words;
  }

  [[nodiscard]] size_t Slot(const Words& words) const {
    const uint64_t mixed =
        words[0] + std::rotl(words[1], 19) + std::rotl(words[2], 38) + std::rotl(words[3], 53);
    return (mixed * multiplier_) >> shift_;
  }

  template <size_t Count>
  [[nodiscard]] Code Find(std::string_view text) const {
    const Words words = Load<Count>(text);
    const Entry& entry = entries_[slots_[Slot(words)]];
    uint64_t difference = entry.size ^ text.size();
#pragma GCC unroll 4
    for (size_t i = 0; i < Count; ++i) difference |= entry.words[i] ^ words[i];
    return difference == 0 ? entry.code : kNoCode;
  }

  /// Fills the slots, and returns how many entries found theirs taken.
  size_t Place(uint64_t multiplier);

  /// The first entry matches nothing, and empty slots point to it.
  std::vector<Entry> entries_{1};
  std::vector<uint16_t> slots_;
  uint64_t multiplier_ = 1;
  int shift_ = 0;
  size_t words_ = 1;
};

}  // namespace twofold
