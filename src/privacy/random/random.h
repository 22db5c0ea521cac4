#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <span>
#include <utility>

#include "privacy/random/key.h"

namespace twofold {

/// Probabilities on the private side are integers over this, so that JSON carries them exactly.
inline constexpr uint64_t kCertain = uint64_t{1} << 53;

/// The ChaCha20 stream of a key and a stream number. Not copyable: a copy would repeat its bits.
class RandomStream {
 public:
  explicit RandomStream(const Key& key, uint64_t stream = 0) : key_(key), stream_(stream) {}
  RandomStream(const RandomStream&) = delete;
  RandomStream& operator=(const RandomStream&) = delete;
  ~RandomStream();

  /// Uniform over all values of an unsigned type.
  template <typename T>
  [[nodiscard]] T Next() {
    if (used_ + sizeof(T) > filled_) [[unlikely]] {
      Refill();
    }
    T value;
    std::memcpy(&value, buffer_.data() + used_, sizeof(T));
    used_ += sizeof(T);
    return value;
  }

  /// Fills `out` with uniform bytes, faster than Next for long runs.
  void Fill(std::span<std::byte> out);

  /// Like Fill, but through Next's buffer: the cipher is slow on runs of a few hundred bytes.
  void FillShort(std::span<std::byte> out);

  /// Exactly uniform in [0, bound), for a positive bound.
  [[nodiscard]] uint64_t Below(uint64_t bound) {
    if (bound <= 4096) return Lemire<uint16_t, uint32_t>(static_cast<uint16_t>(bound));
    return Lemire<uint64_t, __uint128_t>(bound);
  }

  /// True with probability exactly threshold / 2^53. The low bits are drawn only on a tie.
  [[nodiscard]] bool Chance(uint64_t threshold) {
    constexpr int kLowBits = 53 - 16;
    const uint64_t high = Next<uint16_t>();
    if (high != threshold >> kLowBits) [[likely]] {
      return high < threshold >> kLowBits;
    }
    return Next<uint64_t>() >> (64 - kLowBits) < (threshold & ((uint64_t{1} << kLowBits) - 1));
  }

  /// Uniform in [0, 1). For use after the privacy boundary only.
  [[nodiscard]] double Uniform() { return static_cast<double>(Next<uint64_t>() >> 11) * 0x1p-53; }

  /// Puts `items` in an exactly uniform order.
  template <typename T>
  void Shuffle(std::span<T> items) {
    for (size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[Below(i)]);
  }

 private:
  /// Multiplies and rejects the biased remainder (Lemire, 2019).
  template <typename Word, typename Wide>
  Word Lemire(Word bound) {
    Wide product = Wide{Next<Word>()} * bound;
    if (static_cast<Word>(product) < bound) [[unlikely]] {
      const auto floor = static_cast<Word>(static_cast<Word>(Word{0} - bound) % bound);
      while (static_cast<Word>(product) < floor) product = Wide{Next<Word>()} * bound;
    }
    return static_cast<Word>(product >> (8 * sizeof(Word)));
  }

  void Refill();

  Key key_;
  uint64_t stream_;
  uint64_t next_block_ = 0;
  size_t used_ = 0;
  size_t filled_ = 0;
  std::array<std::byte, 4096> buffer_;
};

}  // namespace twofold
