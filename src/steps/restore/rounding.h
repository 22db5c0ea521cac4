#pragma once

#include <optional>
#include <span>
#include <vector>

#include "privacy/random/random.h"
#include "steps/reports/reports.h"
#include "steps/restore/tables.h"

namespace twofold {

/// Draws rows for people who made no report. Their tables of two columns come out as the mixture
/// has them, with hardly any of the noise of independent draws.
///
/// A batch is drawn a column at a time. Each person's chances start as the mixture's, given their
/// kept cells and the values drawn so far.
///
/// 1. Smoothing. A mixture that was fitted to pairs also has relations among three columns, most of
///    which nothing measured. The chances are raised to a power below 1, which weakens all
///    relations. They are then raked (Deming and Stephan, 1940) until the measured tables are the
///    mixture's again. A power of 0 would give a logistic regression on the earlier columns.
/// 2. Rounding. A cell's debt is the people that it should have had so far, less those that it got.
///    Each draw leans toward the debts of the cells that it may fall in. That keeps them near zero,
///    as in a self-balancing walk (Alweiss, Liu and Sawhney, 2021).
class Rounding {
 public:
  /// Nothing if the model's people made reports, or are too many for it to be worth its time.
  /// `tables` must outlive the result.
  [[nodiscard]] static std::optional<Rounding> For(const Model& model, const Tables& tables);

  /// Draws the protected codes and the class of each person.
  void Draw(const Reports& reports, RandomStream& random, CodeBatch& codes,
            std::span<uint16_t> classes) const;

  /// The up to two earlier columns that a table has besides the one being drawn.
  using Context = std::vector<size_t>;

  struct Step {
    size_t column = 0;
    /// The tables that follow the mixture, and other triples, which are only rounded.
    std::vector<Context> measured;
    std::vector<Context> others;
    /// The power that smooths, if the step is raked.
    std::optional<float> power;
  };

 private:
  explicit Rounding(const Tables& tables);

  const Tables& tables_;
  std::vector<Step> steps_;
};

}  // namespace twofold
