#pragma once

#include <optional>
#include <vector>

#include "privacy/random/random.h"
#include "steps/restore/balance.h"
#include "steps/restore/draw_table.h"
#include "steps/restore/regressions.h"

namespace twofold {

/// Whether the order of the reports may show. Balancing ties each row to the rows before it, so it
/// is left out where that order is a secret.
enum class Order { kPublic, kSecret };

/// The second perturbation. Safe to share between threads; `model` must outlive it.
class Restorer {
 public:
  explicit Restorer(const FittedModel& model, Order order = Order::kPublic);

  /// Draws each person's protected codes, given their own reports and kept codes. `uniform`
  /// publishes the reports as they are.
  [[nodiscard]] CodeBatch Restore(const Reports& reports, RandomStream& random) const;

 private:
  /// The reverse of one question of a per-column method.
  struct Reverse {
    size_t question;
    /// For each report, its posterior. Where those would be too many, `prior` is set, and this
    /// gives 1 for a draw from it and 0 for the report.
    DrawTable by_report;
    std::optional<DrawTable> prior;
  };
  [[nodiscard]] Reverse ReverseOf(size_t question, Model::Predictor& anybody) const;
  void DrawReverses(const Reports& reports, RandomStream& random, CodeBatch& codes) const;

  const Plan& plan_;
  std::optional<Regressions> regressions_;
  /// The protected columns in the order in which they are drawn, and the balance of each.
  std::vector<size_t> order_;
  std::vector<Balance> balances_;
  std::vector<Reverse> reverses_;
};

}  // namespace twofold
