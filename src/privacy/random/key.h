#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace twofold {

/// 256 secret bits, from which random streams and further keys are derived. Wiped when destroyed.
class Key {
 public:
  using Bytes = std::array<unsigned char, 32>;

  explicit Key(const Bytes& bytes) : bytes_(bytes) {}
  Key(const Key&) = default;
  Key& operator=(const Key&) = default;
  ~Key();

  /// From the operating system's generator.
  [[nodiscard]] static Key Fresh();

  /// A subkey for one purpose. It reveals nothing of this key or of other subkeys.
  [[nodiscard]] Key Derive(std::string_view purpose) const;

  [[nodiscard]] const Bytes& bytes() const { return bytes_; }

 private:
  Bytes bytes_;
};

/// BLAKE2b over a sequence of fields. Each is prefixed with its length, so two different
/// sequences never give the same input.
class Hasher {
 public:
  Hasher();
  explicit Hasher(const Key& key);
  Hasher(const Hasher&) = default;
  Hasher& operator=(const Hasher&) = default;
  ~Hasher();

  Hasher& Add(std::string_view field);
  Hasher& Add(uint64_t field);
  /// Adds the bytes of an array of numbers as one field.
  template <typename Number>
  Hasher& Add(const std::vector<Number>& numbers) {
    return Add({reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)});
  }
  [[nodiscard]] Key Finish();

 private:
  alignas(64) std::array<unsigned char, 384> state_{};
};

[[nodiscard]] std::string ToHex(std::span<const unsigned char> bytes);

}  // namespace twofold
