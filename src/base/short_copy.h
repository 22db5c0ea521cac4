#pragma once

#include <cstring>
#include <string_view>

#include "base/buffer.h"

namespace twofold {

/// CopyShort reads and writes at least so many bytes.
inline constexpr size_t kShortCopyBytes = 32;
static_assert(kShortCopyBytes <= kPadding);

/// Copies text that is usually short in one move, and returns the end of the copy. Both sides must
/// lie in a Buffer, since the move runs past the end of the text.
inline char* CopyShort(std::string_view text, char* out) {
  std::memcpy(out, text.data(), kShortCopyBytes);
  if (text.size() > kShortCopyBytes) [[unlikely]] {
    std::memcpy(out, text.data(), text.size());
  }
  return out + text.size();
}

}  // namespace twofold
