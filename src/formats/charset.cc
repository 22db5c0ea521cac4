#include "formats/charset.h"

#include <utf8proc.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <cstring>

namespace twofold {

Converter::Converter(const std::string& encoding)
    : handle_(iconv_open("UTF-8", encoding.c_str())) {}

Converter::~Converter() {
  if (known()) iconv_close(handle_);
}

bool Converter::known() const { return reinterpret_cast<intptr_t>(handle_) != -1; }

size_t Converter::Convert(std::string_view bytes, bool last, std::string& out) {
  auto* in = const_cast<char*>(bytes.data());
  size_t left = bytes.size();
  std::array<char, 4096> piece;
  while (left > 0) {
    char* end = piece.data();
    size_t room = piece.size();
    const int failure = iconv(handle_, &in, &left, &end, &room) == SIZE_MAX ? errno : 0;
    out.append(piece.data(), end);
    if (failure == EINVAL && !last) break;
    if (failure == 0 || failure == E2BIG) continue;
    out += '\xFF';
    ++in;
    --left;
  }
  if (last) {
    // Some converters hold a letter back, in case an accent follows.
    char* end = piece.data();
    size_t room = piece.size();
    iconv(handle_, nullptr, nullptr, &end, &room);
    out.append(piece.data(), end);
  }
  return bytes.size() - left;
}

size_t Converter::Read(Lookahead& source, char* out, size_t size) {
  constexpr size_t kConvertBytes = size_t{1} << 16;
  size_t done = 0;
  while (true) {
    const size_t copied = converted_.copy(out + done, size - done, served_);
    served_ += copied;
    done += copied;
    if (done == size) return done;
    converted_.clear();
    served_ = 0;
    const std::string_view bytes = source.Peek(kConvertBytes);
    const bool last = bytes.size() < kConvertBytes;
    source.Skip(Convert(bytes, last, converted_));
    if (bytes.empty() && converted_.empty()) return done;
  }
}

size_t AsciiLength(std::string_view text) {
  size_t length = 0;
  for (std::array<uint64_t, 4> words; length + sizeof words <= text.size();
       length += sizeof words) {
    std::memcpy(words.data(), text.data() + length, sizeof words);
    if (((words[0] | words[1] | words[2] | words[3]) & 0x8080808080808080) != 0) break;
  }
  while (length < text.size() && !IsHigh(text[length])) ++length;
  return length;
}

size_t Utf8Length(std::string_view text) {
  size_t length = 0;
  while (length < text.size()) {
    if (!IsHigh(text[length])) {
      length += AsciiLength(text.substr(length));
      continue;
    }
    utf8proc_int32_t character = 0;
    const utf8proc_ssize_t size =
        utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()) + length,
                         static_cast<utf8proc_ssize_t>(text.size() - length), &character);
    if (size <= 0) break;
    length += size;
  }
  return length;
}

}  // namespace twofold
