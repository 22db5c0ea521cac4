#include "steps/reports/batch_cutter.h"

#include <algorithm>
#include <utility>

namespace twofold {

void BatchCutter::Add(const Reports& reports) {
  constexpr size_t kMostKeptBytes = size_t{2} << 20;
  for (size_t first = 0; first < reports.rows();) {
    const auto kept_bytes = [&](size_t count) {
      size_t bytes = kept_bytes_;
      for (const TextColumn& cells : reports.kept) {
        if (cells.size() > 0) bytes += cells.ends()[first + count] - cells.ends()[first];
      }
      return bytes;
    };
    // The batch ends with the person who fills it.
    size_t count = std::min(rows_ - open_.rows(), reports.rows() - first);
    for (size_t low = 1; low < count;) {
      const size_t middle = (low + count) / 2;
      if (kept_bytes(middle) >= kMostKeptBytes) {
        count = middle;
      } else {
        low = middle + 1;
      }
    }
    kept_bytes_ = kept_bytes(count);
    if (open_.rows() == 0) Reserve(reports);
    AppendRows(reports, first, count, open_);
    first += count;
    if (open_.rows() == rows_ || kept_bytes_ >= kMostKeptBytes) Finish();
  }
}

void BatchCutter::Reserve(const Reports& like) {
  open_.answers.resize(like.answers.size());
  for (size_t q = 0; q < like.answers.size(); ++q) {
    if (like.answers[q].rows.size() < like.rows() || like.rows() < 64) continue;
    open_.answers[q].rows.reserve(rows_);
    open_.answers[q].codes.reserve(like.answers[q].codes.size() / like.rows() * rows_);
  }
}

void BatchCutter::Finish() {
  if (open_.rows() == 0) return;
  kept_bytes_ = 0;
  const std::lock_guard lock(mutex_);
  complete_.push_back(std::exchange(open_, {}));
}

std::vector<Reports> BatchCutter::Take() {
  const std::lock_guard lock(mutex_);
  return std::exchange(complete_, {});
}

}  // namespace twofold
