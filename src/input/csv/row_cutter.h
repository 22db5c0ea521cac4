#pragma once

#include <cstdint>
#include <string>

#include "base/buffer.h"
#include "files/byte_source.h"
#include "formats/csv/dialect.h"
#include "formats/limits.h"

namespace twofold {

/// Cuts a stream of text into blocks of whole rows. This is the serial part of reading, so it
/// looks for row ends and nothing else.
class RowCutter {
 public:
  /// `text` is at the start of a row, on line `line`. `name` is what messages call it.
  RowCutter(Lookahead& text, const CsvDialect& dialect, uint64_t line, std::string name)
      : text_(text), dialect_(dialect), line_(line), name_(std::move(name)) {}

  /// Replaces `bytes` with the next rows. Returns false when there are none.
  bool Next(Buffer& bytes);

  /// Goes back to cut `rows`, which begin on `line`, before whatever is left of the text.
  void PutBack(std::string_view rows, uint64_t line) {
    text_.Unread(rows);
    line_ = line;
  }

  /// The line on which the next block begins.
  [[nodiscard]] uint64_t line() const { return line_; }

 private:
  Lookahead& text_;
  CsvDialect dialect_;
  uint64_t line_;
  std::string name_;
  /// How much to read: less than kBlockBytes when rows are so short that it would go unused.
  size_t appetite_ = kBlockBytes;
};

}  // namespace twofold
