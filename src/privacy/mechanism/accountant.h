#pragma once

#include <optional>
#include <span>
#include <vector>

#include "privacy/mechanism/account.h"
#include "privacy/mechanism/design.h"
#include "privacy/mechanism/strategy.h"

namespace twofold {

/// Divides one person's budget. All noise that a release uses is chosen here, or in an Account that
/// was opened here, and is rounded toward more noise. A request that would overspend is a mistake
/// in the caller, and throws std::logic_error.
///
///   ε ── 1 − split ── reports: divided evenly among the questions that a person answers
///     └─ split ────── a curator's ρ ── discovery, with half of δ
///                                   └─ tables, which get what discovery left
///
/// A budget for each column is divided in the same way, column by column.
class Accountant {
 public:
  /// `budget` has passed CheckBudget.
  explicit Accountant(const Budget& budget);

  /// With its defaults filled in.
  [[nodiscard]] const Budget& budget() const { return budget_; }

  /// For a curator's budget of a whole person: an account with `share` of ρ, from 0 to 1, and half
  /// of δ for so many `thresholds`. What it spends must be entered in the schema's `discovery`.
  [[nodiscard]] Account ForDiscovery(long double share, size_t thresholds) const;

  /// The ε of a person's report, if the method draws a few questions for each person. Otherwise
  /// everybody is asked about every column, or nobody about any.
  [[nodiscard]] std::optional<Epsilon> sampled_epsilon() const;

  /// A plan, still without its id, that spends the budget on `design`. A budget that is too small
  /// for it is an error for the user.
  [[nodiscard]] Plan Fund(Schema schema, const Design& design) const;

  /// Spends the ρ of a plan's tables on `strategy` in their place, with one over the variance of
  /// each table in proportion to `precisions`. Returns nothing if no such noise can be drawn.
  [[nodiscard]] static std::optional<Strategy> Fund(const Plan& plan, Strategy strategy,
                                                    std::span<const double> precisions);

 private:
  /// The part of any ε that goes to reports.
  [[nodiscard]] double report_share() const;
  /// The ρ that goes with the curator's part of `epsilon`.
  [[nodiscard]] long double RhoFor(double epsilon, double delta) const;
  /// The ε of one of so many columns.
  [[nodiscard]] double EpsilonOf(const Column& column, size_t columns) const;
  void AskEveryColumn(std::span<const size_t> columns, Plan& plan) const;
  void PayForTables(std::span<const size_t> columns, const Design& design, Plan& plan) const;

  Budget budget_;
};

/// The protected columns that have more than one value, apart from the steps between a unit's rows.
[[nodiscard]] std::vector<size_t> AskedColumns(const Schema& schema);

}  // namespace twofold
