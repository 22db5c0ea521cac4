#include "output/pages/plain_text.h"

#include <algorithm>

namespace twofold {

std::string Printable(std::string_view text) {
  std::string result(text);
  std::ranges::replace_if(result, [](unsigned char c) { return c < ' ' || c == 0x7F; }, '?');
  return result;
}

std::string Wrapped(std::string_view paragraph) {
  constexpr size_t kWidth = 80;
  std::string text = Printable(paragraph);
  for (size_t start = 0; text.size() - start > kWidth;) {
    size_t space = text.rfind(' ', start + kWidth);
    if (space == std::string::npos || space < start) space = text.find(' ', start);
    if (space == std::string::npos) break;
    text[space] = '\n';
    start = space + 1;
  }
  return text + '\n';
}

}  // namespace twofold
