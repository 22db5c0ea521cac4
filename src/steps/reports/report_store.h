#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "base/pipeline.h"
#include "files/spool.h"
#include "privacy/random/key.h"
#include "steps/reports/batch_cutter.h"
#include "steps/reports/reports.h"
#include "twofold/monitor.h"

namespace twofold {

/// Reports that are written once and read by every later step, in an unlinked temporary file.
class ReportStore {
 public:
  /// Batches will hold `batch_rows` people, however the reports are divided when they are added.
  ReportStore(std::shared_ptr<const Plan> plan, size_t batch_rows);

  /// Takes the next people's reports. One call at a time, in row order.
  void Add(const Reports& reports) { cutter_.Add(reports); }
  /// Writes the batches completed so far. Any thread may call it, also during Add, so that the
  /// writing does not hold up the rows that follow.
  void Flush();
  /// Writes the last batch. Reading starts after this.
  void Finish();

  /// A store without reports, with this one's plan, batches and codes of kept cells.
  [[nodiscard]] std::unique_ptr<ReportStore> Emptied() const;

  /// Changes how kept cells become codes. `plan` asks the same questions as the store's.
  void Recode(std::shared_ptr<const Plan> plan, Notation notation);

  [[nodiscard]] const std::shared_ptr<const Plan>& plan() const { return plan_; }
  [[nodiscard]] size_t batches() const { return batches_.size(); }
  [[nodiscard]] uint64_t rows() const { return rows_; }

  // These may be called from several threads at once.

  /// Replaces `reports` by a batch, with its kept cells and their codes.
  void Read(size_t batch, Reports& reports) const;
  /// The same without those codes.
  void ReadUncoded(size_t batch, Reports& reports) const;
  /// The same with the codes, but with kept cells that are not to be used.
  void ReadCoded(size_t batch, Reports& reports) const;
  /// Replaces `kept` by the kept cells of a batch.
  void ReadKept(size_t batch, TextColumns& kept) const;

  /// For each batch, the ascending rows of a uniform sample of all people, of about `wanted`. It
  /// favours no place in the table, since the order may be a secret.
  [[nodiscard]] std::vector<std::vector<uint32_t>> SampleRows(size_t wanted, const Key& key) const;

 private:
  /// Where one batch of reports lies.
  struct Batch {
    Spool::Extent answers;
    Spool::Extent kept;
    size_t rows = 0;
    /// The codes of the kept cells. The first reading stores them, since each step needs them.
    mutable std::optional<Spool::Extent> codes;
  };

  [[nodiscard]] Batch Write(const Reports& reports);
  void ReadAnswers(size_t batch, Reports& reports) const;
  /// Sets the kept codes, unless they are not stored yet. Returns whether it did.
  bool ReadCodes(size_t batch, Reports& reports) const;
  void MakeCodes(size_t batch, Reports& reports) const;

  std::shared_ptr<const Plan> plan_;
  Notation notation_;
  KeptCoder coder_;
  BatchCutter cutter_;
  mutable Spool spool_;
  mutable std::mutex mutex_;
  std::vector<Batch> batches_;
  uint64_t rows_ = 0;
};

/// Warns if a store of this plan's reports would take far more room than most tables do.
void WarnOfLargeStore(const Plan& plan, Monitor& monitor);

/// A pipeline whose items are the batches of `store`, and which tells `monitor` how far `stage` is.
[[nodiscard]] Pipeline OverBatches(const ReportStore& store, std::string_view stage,
                                   Monitor& monitor, decltype(Pipeline::work) work,
                                   decltype(Pipeline::finish) finish = {});

}  // namespace twofold
