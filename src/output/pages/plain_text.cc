#include "output/pages/plain_text.h"

#include <fmt/format.h>

#include <algorithm>

namespace twofold {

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

std::string Aligned(const TextRows& rows, size_t left) {
  // fmt pads by the width on a terminal, so the padding that it adds tells that width.
  const auto width_of = [](const std::string& cell) {
    return 2 * cell.size() - fmt::formatted_size("{:<{}}", cell, cell.size());
  };
  std::vector<size_t> widths(rows[0].size());
  for (const auto& row : rows) {
    for (size_t c = 0; c < row.size(); ++c) widths[c] = std::max(widths[c], width_of(row[c]));
  }
  std::string text;
  for (const auto& row : rows) {
    for (size_t c = 0; c < row.size(); ++c) {
      const std::string padding(widths[c] - width_of(row[c]), ' ');
      text += c < left ? row[c] + padding : padding + row[c];
      text += c + 1 < row.size() ? "  " : "\n";
    }
  }
  return text;
}

}  // namespace twofold
