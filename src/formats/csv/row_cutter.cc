#include "formats/csv/row_cutter.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "formats/csv/scanner.h"
#include "formats/csv/splitter.h"

namespace twofold {
namespace {

/// For words with few bits set, where this beats a library call on machines of unknown abilities.
size_t CountBits(uint64_t bits) {
  size_t count = bits != 0 ? 1 : 0;
  for (bits &= bits - 1; bits != 0; bits &= bits - 1) ++count;
  return count;
}

}  // namespace

bool RowCutter::Next(Buffer& bytes) {
  Scanner scanner(dialect_);
  size_t cut = 0;
  size_t rows = 0;
  uint64_t inner_lines = 0;
  uint64_t inner_lines_at_cut = 0;
  const auto visit = [&](const Scanner::Word& word) {
    uint64_t row_ends = word.row_ends;
    if (const uint64_t inner = word.line_ends ^ row_ends; (inner | inner_lines) != 0) [[unlikely]] {
      if (row_ends != 0) {
        inner_lines_at_cut = inner_lines + CountBits(inner & (std::bit_floor(row_ends) - 1));
      }
      inner_lines += CountBits(inner);
    }
    rows += CountBits(row_ends);
    cut = row_ends != 0 ? word.offset + std::bit_width(row_ends) : cut;
    return rows + kWordBytes <= kBlockRows;
  };
  bytes.Clear();
  for (size_t wanted = appetite_; cut == 0; wanted = std::min(2 * wanted, kMaxRowBytes)) {
    // One byte beyond the last word shows whether an LF follows a CR.
    const size_t have = bytes.size();
    bytes.Resize(have + text_.Limit(wanted + 1 - have));
    bytes.Resize(have + text_.Read(bytes.data() + have, bytes.size() - have));
    const bool ended = bytes.size() <= wanted;
    // DOS programs end a file with Ctrl-Z.
    if (ended && (bytes.view() == "\x1A" || bytes.view().ends_with("\n\x1A"))) {
      bytes.Resize(bytes.size() - 1);
    }
    if (ended) bytes.data()[bytes.size()] = '\0';
    scanner.Scan(bytes.data(), std::min(wanted, bytes.size()), visit);
    if (ended && rows + kWordBytes <= kBlockRows) return bytes.size() > 0;
    if (cut > 0) break;
    if (wanted == kMaxRowBytes) {
      FailLongRow(fmt::format("{}, line {}", name_, line_), scanner.in_quotes());
    }
  }
  text_.Unread(bytes.view().substr(cut));
  bytes.Resize(cut);
  line_ += rows + inner_lines_at_cut;
  const size_t full_block = cut * kBlockRows / rows;
  appetite_ = std::min(kBlockBytes, (full_block / kWordBytes + 1) * kWordBytes);
  return true;
}

}  // namespace twofold
