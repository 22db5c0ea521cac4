#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace twofold {

/// One table of a regression, counted in the people whom it is fitted on. It has a row for each run
/// of its context, and in that a cell for each run of the column.
struct TermTable {
  struct Cell {
    /// What was measured, and the variance of its noise.
    double measured = 0;
    double noise = 0;
    /// The sum of the people's chances, and of their variances. The latter is also how fast the
    /// former grows with the cell's effect.
    double expected = 0;
    double variance = 0;
    double effect = 0;
    /// The fit ends where expected + ridge · effect = target.
    double target = 0;
    double ridge = 0;
    /// A guess at the second derivative of the fit's loss by the effect.
    double curvature = 0;
    /// For a step, the most people that it has been taken to hold.
    double room = 0;
  };
  /// Zero for a table of steps, which has no such rows.
  size_t width = 0;
  std::vector<Cell> cells;
  /// For a table of steps: the end of each group of cells whose total is fixed by the rows.
  std::vector<size_t> group_ends;
};

/// For a fit that starts from what the cells now expect.
void GuessCurvatures(TermTable& table);

/// Sets the targets and ridges of a column's own table, which is met as closely as can be.
void AimAtShares(TermTable& table);

/// Some people are clearly measured in cells that a rule forbids. For each run of the column, this
/// gives the people that it gains if they take another value in their row of `table`.
[[nodiscard]] std::vector<double> ShiftByRules(const TermTable& table);

/// Sets them so that a table keeps what it is now expected to hold.
void AimAtExpected(TermTable& table);

/// Moves the targets of a `fine` table as far as a fit would move the cells of the `coarse` one
/// that they lie in, each at its place in `cells`.
void AimLike(const TermTable& coarse, std::span<const uint32_t> cells, TermTable& fine);

/// Sets those of a table of steps between rows, whose effects are about as large as `spread`
/// beforehand. A cell with infinite noise was not measured, and keeps its effect at zero.
void AimAtSteps(TermTable& table, double spread);

/// Sets those of a table of several columns. Its margins are fixed, so only the relation in it is
/// fitted. Empirical Bayes sets the ridges: where the noise explains the distance from what is
/// expected, they hold the effects at zero. `scale` is the people fitted on over those measured.
/// Returns how far the fit would move the table, over how far chance moves a table of drawn rows.
[[nodiscard]] double AimAtRelation(TermTable& table, double scale);

}  // namespace twofold
