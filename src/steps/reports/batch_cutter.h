#pragma once

#include <mutex>
#include <vector>

#include "steps/reports/reports.h"

namespace twofold {

/// Joins and cuts reports into batches of a fixed number of people, fewer only where kept cells
/// are long. A reader ends its blocks by raw bytes, and batches show in outputs, as compressed
/// frames for one: without this they would publish the lengths of protected cells.
class BatchCutter {
 public:
  explicit BatchCutter(size_t rows) : rows_(rows) {}

  [[nodiscard]] size_t rows() const { return rows_; }

  /// One call at a time, in row order.
  void Add(const Reports& reports);
  /// Completes the last batch.
  void Finish();

  /// Takes the batches completed so far. May be called during Add.
  [[nodiscard]] std::vector<Reports> Take();

 private:
  /// Makes room for the answers to questions that everybody gets.
  void Reserve(const Reports& like);

  size_t rows_;
  Reports open_;
  size_t kept_bytes_ = 0;
  std::mutex mutex_;
  std::vector<Reports> complete_;
};

}  // namespace twofold
