#pragma once

#include <optional>
#include <span>
#include <vector>

#include "privacy/random/random.h"
#include "steps/fit/model.h"
#include "steps/reports/reports.h"
#include "steps/restore/alias_table.h"
#include "steps/restore/balancer.h"
#include "steps/restore/draw_table.h"
#include "steps/restore/posterior.h"
#include "steps/restore/rounding.h"
#include "steps/restore/rules.h"

namespace twofold {

/// What a caller may want to know besides the restored codes.
struct RestoreTrace {
  /// Each person's class.
  std::vector<uint16_t> classes;
  /// For each column and value, how many more people have it than before the rules were applied.
  std::vector<std::vector<double>> moved;
};

/// Whether the order of the reports may show. Balancing ties each row to the rows before it, so it
/// is left out where that order is a secret.
enum class Order { kPublic, kSecret };

/// The second perturbation. Safe to share between threads; `model` must outlive it.
class Restorer {
 public:
  explicit Restorer(const Model& model, Order order = Order::kPublic);

  /// Draws each person's protected codes from their posterior, given their own reports and kept
  /// codes. `uniform` publishes the reports as they are.
  [[nodiscard]] CodeBatch Restore(const Reports& reports, RandomStream& random,
                                  RestoreTrace* trace = nullptr) const;

  /// A value of `column` from class `z` alone, for a cell that has no report. Rules do not apply.
  [[nodiscard]] Code DrawFromClass(size_t z, size_t column, RandomStream& random) const {
    return priors_[column].Draw(z, random.Next<uint32_t>());
  }

 private:
  [[nodiscard]] std::vector<double> InClass(size_t column, size_t z) const;
  void PrepareByColumn();
  void RestoreByColumn(const Reports& reports, RandomStream& random, CodeBatch& codes) const;
  void RestoreByClass(const Reports& reports, RandomStream& random, CodeBatch& codes,
                      RestoreTrace* trace) const;

  /// One draw for each person of a batch.
  struct Draws {
    CodeBatch codes;
    std::vector<uint16_t> classes;
  };
  void DrawTile(const Posteriors& tile, const Reports& reports, RandomStream& random,
                Draws& draws) const;
  /// Draws a person whose `row` broke a rule again, until it breaks none. Returns their class.
  size_t Redraw(const Posteriors& tile, const Reports& reports, size_t person, RandomStream& random,
                std::span<Code> row) const;
  /// The posterior weights of a column's values in class `z`, given one person's answers.
  [[nodiscard]] std::vector<double> Weights(std::span<const Posteriors::Run> answers,
                                            const Reports& reports, size_t person, size_t z,
                                            size_t column) const;
  /// Applies the rules to every draw of a tile, and leaves the balanced choice in the first.
  void Choose(const Posteriors& tile, const Reports& reports, RandomStream& random,
              std::span<Balancer> matches, std::span<Draws> draws, RestoreTrace* trace) const;

  Tables tables_;
  Rules rules_;
  Balancer balancer_;
  /// Takes the place of the draws and the balancer where nobody made a report.
  std::optional<Rounding> rounding_;
  /// For each person; a power of two.
  size_t draws_;
  std::vector<size_t> protected_;
  /// For each column, its distribution in each class.
  std::vector<AliasTable> priors_;
  /// The same, for the protected columns that are drawn from the class before any answer is heard:
  /// those that some people are not asked about, or are asked about with others.
  std::vector<std::pair<size_t, DrawTable>> predrawn_;
  /// What RestoreByColumn draws from, if it applies. The posterior is a mixture of the report
  /// itself and the prior.
  struct ByColumn {
    size_t question;
    /// For each report, its posterior. Where those would be too many, `prior` is set, and this
    /// gives 1 for a draw from it and 0 for the report.
    DrawTable by_report;
    std::optional<DrawTable> prior;
  };
  std::vector<ByColumn> by_column_;
  /// For each question with its own matrix, the posterior for each report.
  std::vector<std::pair<size_t, AliasTable>> reversed_;
};

}  // namespace twofold
