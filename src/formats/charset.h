#pragma once

#include <iconv.h>

#include <string>
#include <string_view>

#include "files/byte_source.h"

namespace twofold {

/// Converts one encoding to UTF-8.
class Converter {
 public:
  explicit Converter(const std::string& encoding);
  Converter(const Converter&) = delete;
  Converter& operator=(const Converter&) = delete;
  ~Converter();

  /// False if the system has no such encoding.
  [[nodiscard]] bool known() const;

  /// Appends to `out`, and returns how much of `bytes` it used: unless `last`, a character that is
  /// cut short waits. An invalid byte becomes 0xFF, which UTF-8 never has.
  size_t Convert(std::string_view bytes, bool last, std::string& out);

  /// Reads `source` as UTF-8, in the manner of ByteSource::Read.
  size_t Read(Lookahead& source, char* out, size_t size);

 private:
  iconv_t handle_;
  std::string converted_;
  size_t served_ = 0;
};

/// Whether a byte is beyond ASCII.
[[nodiscard]] constexpr bool IsHigh(char c) { return static_cast<unsigned char>(c) >= 0x80; }

/// The length of the longest beginning of `text` that is ASCII.
[[nodiscard]] size_t AsciiLength(std::string_view text);

/// The length of the longest beginning of `text` that is UTF-8.
[[nodiscard]] size_t Utf8Length(std::string_view text);

}  // namespace twofold
