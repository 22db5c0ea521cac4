#pragma once

#include <cstdint>
#include <string>

#include "base/buffer.h"
#include "files/byte_source.h"

namespace twofold {

/// Cuts a stream into blocks of whole lines, in memory that no line can make grow. Where blocks
/// end depends on the bytes alone.
class LineCutter {
 public:
  /// A line of more than `max_line` bytes may lose its end, but stays longer than that.
  LineCutter(ByteSource& bytes, size_t max_line) : bytes_(bytes), max_line_(max_line) {}

  /// Replaces `block` by the next lines, each with its line feed. Returns false at the end.
  bool Next(Buffer& block);

  /// The number of the last block's first line, counted from 1.
  [[nodiscard]] uint64_t first_line() const { return first_line_; }

 private:
  ByteSource& bytes_;
  size_t max_line_;
  /// The start of a line whose end has not been read yet.
  std::string rest_;
  bool ended_ = false;
  uint64_t first_line_ = 1;
  uint64_t lines_ = 0;
};

}  // namespace twofold
