#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "formats/csv/dialect.h"
#include "input/text/header.h"

namespace twofold {

/// The top of a text file, cut into rows.
struct TextSample {
  std::vector<SampleRow> rows;
  /// For each row, where in the text it ends, line end included.
  std::vector<size_t> ends;
  /// For each row, whether it has a quote that is never closed, or text after a closing quote.
  std::vector<bool> misquoted;
  /// A delimiter before a cell that is not empty.
  struct Gap {
    size_t row = 0;
    /// That of the cell after it.
    size_t place = 0;
    bool space_before = false;
    bool space_after = false;
  };
  std::vector<Gap> gaps;
  /// Whether it ends at a limit, so that more text would add nothing.
  bool full = false;
};

/// Reads up to `max_rows` rows a byte at a time, and never fails. This is the definition that the
/// fast tokenizer follows. Unless `whole`, the text is a beginning, and a row cut short is left
/// out. Reading stops at a row of too many columns, which is returned with one more than the limit.
[[nodiscard]] TextSample Tokenize(std::string_view text, bool whole, const CsvDialect& dialect,
                                  uint64_t first_line, size_t max_rows);

/// The length of the line end at the start of `text`: 2 for CRLF, 1 for LF or CR, or else 0.
[[nodiscard]] inline size_t LineEndLength(std::string_view text) {
  return text.starts_with("\r\n") ? 2 : text.starts_with('\n') || text.starts_with('\r') ? 1 : 0;
}

}  // namespace twofold
