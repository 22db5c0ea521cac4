#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/buffer.h"
#include "steps/reports/reports.h"

namespace twofold {

/// Writes reports as JSON Lines. Safe to share between threads; `plan` must outlive it.
class LineWriter {
 public:
  explicit LineWriter(const Plan& plan);

  /// Appends a line for each person. A `nonce` serves a single person.
  /// Kept cells that no reader would accept for their length are an input error.
  void Write(const Reports& reports, Buffer& out, std::string_view nonce = {}) const;

 private:
  void WriteKept(const Reports& reports, size_t row, Buffer& out) const;

  const Plan& plan_;
  /// The text before the fold, and before each question's codes.
  std::string opening_;
  std::vector<std::string> question_openings_;
  /// Each kept column, and the text before its cell.
  std::vector<std::pair<size_t, std::string>> kept_openings_;
};

}  // namespace twofold
