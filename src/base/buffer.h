#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <string_view>
#include <vector>

namespace twofold {

/// Bytes past the end of a Buffer that may be read and overwritten.
inline constexpr size_t kPadding = 64;

/// Growable bytes for hot loops: reuse never clears them, and `kPadding` more always follow.
class Buffer {
 public:
  [[nodiscard]] char* data() { return storage_.data(); }
  [[nodiscard]] const char* data() const { return storage_.data(); }
  [[nodiscard]] size_t size() const { return size_; }
  [[nodiscard]] std::string_view view() const { return {data(), size_}; }

  /// Keeps the first bytes; any new ones have unspecified values.
  void Resize(size_t size) {
    if (size + kPadding > storage_.size()) [[unlikely]] {
      Grow(size + kPadding);
    }
    size_ = size;
  }
  void Clear() { size_ = 0; }

  /// Grows by `count` bytes and returns the first of them.
  char* Extend(size_t count) {
    Resize(size_ + count);
    return data() + size_ - count;
  }
  void Append(std::string_view bytes) {
    if (!bytes.empty()) std::memcpy(Extend(bytes.size()), bytes.data(), bytes.size());
  }

 private:
  /// It stands apart so that Resize is small enough to be inlined.
  [[gnu::noinline]] void Grow(size_t least) {
    storage_.resize(std::max(least, storage_.size() + storage_.size() / 2));
  }

  std::vector<char> storage_ = std::vector<char>(kPadding);
  size_t size_ = 0;
};

}  // namespace twofold
