#pragma once

#include <cstddef>
#include <cstdint>

namespace twofold {

inline constexpr size_t kWordBytes = 64;

/// One bit for each of 64 consecutive bytes, the first byte lowest.
struct ByteClasses {
  uint64_t quotes;
  uint64_t delimiters;
  /// LF, and CR where no LF follows.
  uint64_t line_ends;
  /// NUL, and anything beyond ASCII.
  uint64_t unusual;
};

/// Classifies `size` bytes into ceil(size / 64) words, with the best vector instructions that this
/// machine has. `text` is followed by `kPadding` readable bytes, the first of which decides whether
/// a final CR ends a line.
void Classify(const char* text, size_t size, char delimiter, ByteClasses* words);

/// Whether `text`, followed by `kPadding` readable bytes, holds a quote, CR, LF or `delimiter`.
[[nodiscard]] bool HasSpecialBytes(const char* text, size_t size, char delimiter);

}  // namespace twofold
