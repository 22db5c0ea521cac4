#pragma once

#include <span>
#include <vector>

#include "core/random.h"
#include "model/model.h"
#include "plan/reports.h"
#include "restore/alias_table.h"
#include "restore/balancer.h"
#include "restore/posterior.h"
#include "restore/rules.h"

namespace twofold {

/// What a caller may want to know besides the restored codes.
struct RestoreTrace {
  /// Each person's class.
  std::vector<uint16_t> classes;
  /// For each column and value, how many more people have it than before the rules were applied.
  std::vector<std::vector<double>> moved;
};

/// The second perturbation. Safe to share between threads; `model` must outlive it.
class Restorer {
 public:
  explicit Restorer(const Model& model);

  /// Draws each person's protected codes from their posterior, given their own reports and kept
  /// codes. `uniform` publishes the reports as they are.
  [[nodiscard]] CodeBatch Restore(const Reports& reports, RandomStream& random,
                                  RestoreTrace* trace = nullptr) const;

  /// A value of `column` from class `z` alone, for a cell that has no report. Rules do not apply.
  [[nodiscard]] Code DrawFromClass(size_t z, size_t column, RandomStream& random) const {
    return priors_[column].Draw(z, random.Next<uint32_t>());
  }

 private:
  void RestoreByColumn(const Reports& reports, RandomStream& random, CodeBatch& codes) const;
  void RestoreByRow(const Reports& reports, RandomStream& random, CodeBatch& codes,
                    RestoreTrace* trace) const;
  /// Draws the class, which it returns, and the protected codes of `row`.
  size_t DrawPerson(const PersonPosterior& person, const Reports& reports, size_t index,
                    RandomStream& random, Code* row) const;
  /// The same for a row that broke a rule, until it breaks none.
  size_t RedrawPerson(const PersonPosterior& person, const Reports& reports, size_t index,
                      RandomStream& random, std::span<Code> row) const;
  void CountMoves(std::span<const Code> row, double sign, RestoreTrace* trace) const;
  /// The posterior weights of a column's values in class `z`.
  [[nodiscard]] std::vector<double> Weights(const PersonPosterior& person, const Reports& reports,
                                            size_t index, size_t z, size_t column) const;

  Tables tables_;
  Rules rules_;
  Balancer balancer_;
  /// For each person; a power of two.
  size_t draws_;
  std::vector<size_t> protected_;
  /// Protected columns that some people are not asked about.
  std::vector<size_t> unasked_;
  /// For each column, its distribution in each class.
  std::vector<AliasTable> priors_;
  /// For each question with its own matrix, the posterior for each report.
  std::vector<std::pair<size_t, AliasTable>> reversed_;
};

}  // namespace twofold
