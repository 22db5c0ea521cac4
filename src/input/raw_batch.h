#pragma once

#include <utility>

#include "base/codes.h"

namespace twofold {

/// The true codes of protected columns. It cannot be copied, and the steps after the privacy
/// boundary cannot include this header.
class RawBatch {
 public:
  explicit RawBatch(CodeBatch codes) : codes_(std::move(codes)) {}
  RawBatch(RawBatch&&) = default;
  RawBatch& operator=(RawBatch&&) = default;

  [[nodiscard]] size_t rows() const { return codes_.rows; }
  [[nodiscard]] const CodeBatch& codes() const { return codes_; }

 private:
  CodeBatch codes_;
};

}  // namespace twofold
