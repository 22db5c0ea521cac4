#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/spool.h"
#include "plan/reports.h"

namespace twofold {

/// Reports that are written once and read by every later step, in an unlinked temporary file.
class ReportStore {
 public:
  /// Where one batch of reports lies.
  struct Batch {
    Spool::Extent answers;
    Spool::Extent kept;
    size_t rows = 0;
  };

  explicit ReportStore(std::shared_ptr<const Plan> plan);

  /// Stores a batch without giving it a place yet. Callable from several threads at once.
  [[nodiscard]] Batch Write(const Reports& reports);
  /// Makes a written batch the last one.
  void Append(const Batch& batch);
  void Add(const Reports& reports) { Append(Write(reports)); }

  /// Changes how kept cells become codes. `plan` asks the same questions as the store's.
  void Recode(std::shared_ptr<const Plan> plan, Notation notation);

  [[nodiscard]] const std::shared_ptr<const Plan>& plan() const { return plan_; }
  [[nodiscard]] size_t batches() const { return batches_.size(); }
  [[nodiscard]] uint64_t rows() const { return rows_; }

  // Both may be called from several threads at once.

  /// Replaces `reports` by a batch, with its kept codes filled in.
  void Read(size_t batch, Reports& reports) const;
  /// The kept cells of a batch alone. Returns its number of rows.
  size_t ReadKept(size_t batch, TextColumns& kept) const;

 private:
  std::shared_ptr<const Plan> plan_;
  KeptCoder coder_;
  Spool spool_;
  std::vector<Batch> batches_;
  uint64_t rows_ = 0;
};

/// A ReportSink that adds every batch to `store`.
[[nodiscard]] inline auto SinkOf(ReportStore& store) {
  return [&store](const Reports& reports) {
    return [&store, batch = store.Write(reports)] { store.Append(batch); };
  };
}

}  // namespace twofold
