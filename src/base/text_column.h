#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/buffer.h"

namespace twofold {

/// The cells of one column as UTF-8 text, stored end to end. Every cell may be read `kPadding`
/// bytes past its end, so that short cells are copied and compared a word at a time.
class TextColumn {
 public:
  [[nodiscard]] size_t size() const { return ends_.size() - 1; }
  [[nodiscard]] std::string_view operator[](size_t row) const {
    return {bytes_.data() + ends_[row], ends_[row + 1] - ends_[row]};
  }

  void Add(std::string_view cell) {
    bytes_.Append(cell);
    ends_.push_back(static_cast<uint32_t>(bytes_.size()));
  }
  void Clear() {
    bytes_.Clear();
    ends_.resize(1);
  }

  /// The storage, for bulk copies: cell i is bytes [ends[i], ends[i + 1]), and ends[0] is 0.
  [[nodiscard]] Buffer& bytes() { return bytes_; }
  [[nodiscard]] const Buffer& bytes() const { return bytes_; }
  [[nodiscard]] std::vector<uint32_t>& ends() { return ends_; }
  [[nodiscard]] const std::vector<uint32_t>& ends() const { return ends_; }

 private:
  Buffer bytes_;
  std::vector<uint32_t> ends_{0};
};

/// Text cells, indexed like the schema's columns. A column that is not carried has no cells.
using TextColumns = std::vector<TextColumn>;

}  // namespace twofold
