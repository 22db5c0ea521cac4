#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "formats/csv/classify.h"
#include "formats/csv/dialect.h"

namespace twofold {

/// Finds the structure of text that begins at the start of a row, 64 bytes at a time.
class Scanner {
 public:
  struct Word {
    size_t offset;
    /// Outside quotes.
    uint64_t delimiters;
    uint64_t row_ends;
    /// Inside quotes or not.
    uint64_t line_ends;
    uint64_t quotes;
    uint64_t unusual;
  };

  explicit Scanner(const CsvDialect& dialect) : dialect_(dialect) {}

  /// Passes `visit` each word from where the last call ended up to `size`, until it returns false.
  /// Only the last call may end within a word. `text` is as for Classify.
  template <typename Visit>
  void Scan(const char* text, size_t size, Visit visit) {
    std::array<ByteClasses, 128> words;
    while (offset_ < size) {
      const size_t piece = std::min(size - offset_, words.size() * kWordBytes);
      Classify(text + offset_, piece, dialect_.delimiter, words.data());
      for (size_t w = 0; w * kWordBytes < piece; ++w, offset_ += kWordBytes) {
        const ByteClasses& bytes = words[w];
        const uint64_t outside = ~Quoted(text, bytes);
        if (!visit(Word{offset_, bytes.delimiters & outside, bytes.line_ends & outside,
                        bytes.line_ends, bytes.quotes, bytes.unusual})) {
          return;
        }
      }
    }
  }

  /// Whether the text so far ends inside quotes.
  [[nodiscard]] bool in_quotes() const { return inside_ != 0; }

 private:
  /// The bytes that lie inside quotes. A quote opens only at the start of a cell, or right after
  /// a closing one; any other, as in 5'11", is text.
  uint64_t Quoted(const char* text, const ByteClasses& bytes) {
    const uint64_t separators = bytes.delimiters | bytes.line_ends;
    uint64_t quotes = bytes.quotes;
    uint64_t inside = inside_;
    uint64_t excused = 0;
    while (quotes != 0) {
      inside = RunningParity(quotes) ^ inside_;
      const uint64_t may_open = (separators | quotes) << 1 | may_open_ | excused;
      const uint64_t misplaced = quotes & inside & ~may_open;
      if (misplaced == 0) break;
      const uint64_t first = misplaced & -misplaced;
      if (FollowsPadding(text, offset_ + std::countr_zero(first))) {
        excused |= first;
      } else {
        quotes ^= first;
        inside = inside_;
      }
    }
    inside_ = -(inside >> 63);
    may_open_ = (separators | quotes) >> 63;
    return inside;
  }

  [[nodiscard]] bool FollowsPadding(const char* text, size_t at) const {
    if (!dialect_.padded) return false;
    while (at > 0 && dialect_.IsPadding(text[at - 1])) --at;
    return at == 0 || text[at - 1] == dialect_.delimiter || text[at - 1] == '\n' ||
           text[at - 1] == '\r';
  }

  static uint64_t RunningParity(uint64_t bits) {
    bits ^= bits << 1;
    bits ^= bits << 2;
    bits ^= bits << 4;
    bits ^= bits << 8;
    bits ^= bits << 16;
    return bits ^ bits << 32;
  }

  CsvDialect dialect_;
  size_t offset_ = 0;
  /// All ones inside quotes, and zero outside.
  uint64_t inside_ = 0;
  /// 1 if a quote may open at `offset_`.
  uint64_t may_open_ = 1;
};

}  // namespace twofold
