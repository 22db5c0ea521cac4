#pragma once

#include <memory>
#include <vector>

#include "formats/table_info.h"
#include "privacy/mechanism/strategy.h"
#include "privacy/random/keying.h"
#include "steps/reports/report_store.h"

namespace twofold {

/// All that crosses the privacy boundary. Protect makes one from people's true values, and Collect
/// from reports that were made elsewhere. Everything published is computed from it alone.
struct Sealed {
  Sealed(const std::shared_ptr<const Plan>& made_with, size_t batch_rows)
      : plan(made_with), reports(std::make_unique<ReportStore>(made_with, batch_rows)) {}

  std::shared_ptr<const Plan> plan;
  /// Each person's reports and kept cells.
  std::unique_ptr<ReportStore> reports;
  /// What a curator measured. They belong to the plan of `reports`, which also has the values of
  /// the kept columns that `plan` leaves open.
  NoisyTables tables;
  /// For the random choices of later steps. It tells nothing of the noise that was drawn.
  Key key = Key::Fresh();
  Randomness randomness = Randomness::kCollected;
  /// Whether the people are in a secret random order already.
  bool shuffled = false;
  /// What each input table declares about its columns. Empty for collected reports.
  std::vector<TableShape> shapes;

  [[nodiscard]] uint64_t rows() const { return reports->rows(); }
};

}  // namespace twofold
