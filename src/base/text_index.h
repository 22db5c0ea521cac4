#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/text_column.h"

namespace twofold {

/// A fast hash, the same on every run. Not for secrets.
[[nodiscard]] uint64_t HashText(std::string_view text);

/// Scatters the bits of a counter (SplitMix64), to sample rows the same way on every run.
[[nodiscard]] constexpr uint64_t Scatter(uint64_t x) {
  x += 0x9e3779b97f4a7c15;
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

/// Numbers distinct texts from 0 in order of arrival, in 12 to 20 bytes each beside the text.
class TextIndex {
 public:
  /// The number of `text`, which is the old size() if it is new.
  uint32_t Add(std::string_view text);
  [[nodiscard]] std::optional<uint32_t> Find(std::string_view text) const;

  [[nodiscard]] size_t size() const { return texts_.size(); }
  [[nodiscard]] size_t bytes() const { return texts_.bytes().size(); }
  [[nodiscard]] std::string_view operator[](size_t number) const { return texts_[number]; }
  void Clear();

 private:
  /// The slot that holds `text`, or the empty one where it belongs.
  [[nodiscard]] size_t Probe(std::string_view text) const;

  TextColumn texts_;
  /// A text's number plus one; 0 is empty. At most half are used.
  std::vector<uint32_t> slots_ = std::vector<uint32_t>(16);
};

}  // namespace twofold
