#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "base/spool.h"
#include "privacy/random/key.h"
#include "steps/reports/reports.h"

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

  // These may be called from several threads at once.

  /// Replaces `reports` by a batch, with its kept codes filled in.
  void Read(size_t batch, Reports& reports) const;
  /// The reports of the ascending `rows` of a batch, with their kept cells and codes.
  [[nodiscard]] Reports ReadSome(size_t batch, std::span<const uint32_t> rows) const;
  /// Replaces `kept` by the kept cells of a batch.
  void ReadKept(size_t batch, TextColumns& kept) const;

  /// For each batch, the ascending rows of a uniform sample of all people, of about `wanted`. It
  /// favours no place in the table, since the order may be a secret.
  [[nodiscard]] std::vector<std::vector<uint32_t>> SampleRows(size_t wanted, const Key& key) const;

 private:
  void ReadUncoded(size_t batch, Reports& reports) const;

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
