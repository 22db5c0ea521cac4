#include "input/csv/row_cutter.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "base/vectorized.h"
#include "input/csv/scanner.h"
#include "input/csv/splitter.h"

namespace twofold {
namespace {

/// The whole rows at the start of a text.
struct WholeRows {
  size_t count = 0;
  size_t end = 0;
  /// Line ends inside quotes: before `end`, and in all the text seen.
  uint64_t inner_lines = 0;
  uint64_t inner_lines_seen = 0;

  [[nodiscard]] bool full() const { return count + kWordBytes > kBlockRows; }
};

TWOFOLD_VECTORIZED WholeRows FindRows(Scanner& scanner, std::string_view text, WholeRows rows) {
  scanner.Scan(text.data(), text.size(), [&](const Scanner::Word& word) {
    const uint64_t row_ends = word.row_ends;
    const uint64_t inner = word.line_ends ^ row_ends;
    if ((inner | rows.inner_lines_seen) != 0) [[unlikely]] {
      if (row_ends != 0) {
        rows.inner_lines =
            rows.inner_lines_seen + std::popcount(inner & (std::bit_floor(row_ends) - 1));
      }
      rows.inner_lines_seen += std::popcount(inner);
    }
    rows.count += std::popcount(row_ends);
    const size_t end = word.offset + std::bit_width(row_ends);
    rows.end = std::max(rows.end, end & -static_cast<size_t>(row_ends != 0));
    return !rows.full();
  });
  return rows;
}

}  // namespace

bool RowCutter::Next(Buffer& bytes) {
  Scanner scanner(dialect_);
  WholeRows rows;
  bytes.Clear();
  for (size_t wanted = appetite_; rows.end == 0; wanted = std::min(2 * wanted, kMaxRowBytes)) {
    // One byte beyond the last word shows whether an LF follows a CR.
    const size_t have = bytes.size();
    bytes.Resize(have + text_.Limit(wanted + 1 - have));
    bytes.Resize(have + text_.Read(bytes.data() + have, bytes.size() - have));
    const bool ended = bytes.size() <= wanted;
    if (ended) bytes.data()[bytes.size()] = '\0';
    rows = FindRows(scanner, bytes.view().substr(0, wanted), rows);
    if (ended && !rows.full()) return bytes.size() > 0;
    if (rows.end > 0) break;
    if (wanted == kMaxRowBytes) {
      FailLongRow(AtLine(name_, line_), scanner.in_quotes());
    }
  }
  text_.Unread(bytes.view().substr(rows.end));
  bytes.Resize(rows.end);
  line_ += rows.count + rows.inner_lines;
  const size_t full_block = rows.end * kBlockRows / rows.count;
  appetite_ = std::min(kBlockBytes, (full_block / kWordBytes + 1) * kWordBytes);
  return true;
}

}  // namespace twofold
