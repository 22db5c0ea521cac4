#include "steps/restore/ridge.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

namespace twofold {
namespace {

using Cell = TermTable::Cell;

/// The ridges of a column's own table, and the least of any other. They keep the effects finite.
constexpr double kSharesRidge = 0.3;
constexpr double kLeastRidge = 0.1;
/// Noisy tables disagree by about σ, and may ask for fewer people than none. With this much ridge
/// for each σ, that costs an effect of 5 and not of hundreds.
constexpr double kRidgeForSigma = 0.2;
/// A distance of more σ than this is taken for real, whatever the model expects.
constexpr double kClearSigmas = 2.5;
/// A finite table strays from any model by chance. The mixture has followed all but this part.
constexpr double kChanceLeft = 0.15;
/// By how much of itself a cell may stray from the model. Each is equally likely beforehand.
constexpr std::array kStrayings = {0.003, 0.01, 0.02, 0.04, 0.08, 0.15, 0.3, 0.6, 1.2, 2.5};
/// The degrees of freedom of the Student's t distribution by which cells stray.
constexpr double kTailFreedom = 8;
constexpr int kMarginSweeps = 4;

/// Masks or exact reports may leave nobody a choice about a cell.
bool CanMove(const Cell& cell) { return cell.variance > 3e-7 * cell.expected + 1e-12; }

/// The most that a cell can be taken to hold.
double SizeOf(const Cell& cell) {
  return std::max(cell.expected, cell.measured - kClearSigmas * std::sqrt(cell.noise)) + 1e-3;
}

/// Takes out of the targets of a row or a column of cells what they have in common, since its total
/// is fixed. Only cells that stand out of the noise tell of that. A gap that their noise explains
/// is shared by the variance of the noise. More than that is shared in proportion, as when people
/// lack an answer that the rules require.
void MeetTotal(std::span<Cell> cells, size_t stride) {
  const auto for_each = [&](auto visit) {
    for (size_t i = 0; i < cells.size(); i += stride) {
      const double size = SizeOf(cells[i]);
      if (CanMove(cells[i]))
        visit(cells[i], size, size * size / (size * size + 4 * cells[i].noise));
    }
  };
  double gap = 0;
  double gap_variance = 0;
  double noise = 0;
  double people = 1e-300;
  for_each([&](const Cell& cell, double size, double say) {
    gap += say * (cell.expected - cell.target);
    gap_variance += say * say * cell.noise;
    noise += say * cell.noise;
    people += say * size;
  });
  const double by_chance =
      std::clamp(gap, -2 * std::sqrt(gap_variance), 2 * std::sqrt(gap_variance));
  for_each([&](Cell& cell, double size, double) {
    cell.target += by_chance * cell.noise / (noise + 1e-300) + (gap - by_chance) * size / people;
  });
}

/// What a row would be expected to hold without the table's own effects.
std::vector<double> WithoutEffects(std::span<const Cell> row) {
  double total = 1e-12;
  double variance = 0;
  for (const Cell& cell : row) {
    total += cell.expected;
    variance += cell.variance;
  }
  // People who differ from each other follow an effect less than people who are alike.
  double if_alike = 1e-12;
  for (const Cell& cell : row) if_alike += cell.expected * (1 - cell.expected / total);
  const double following = std::min(1.0, variance / if_alike);
  std::vector<double> without;
  double sum = 1e-300;
  for (const Cell& cell : row)
    sum += without.emplace_back(cell.expected *
                                std::exp(-std::clamp(following * cell.effect, -20.0, 20.0)));
  for (double& people : without) people *= total / sum;
  return without;
}

}  // namespace

void GuessCurvatures(TermTable& table) {
  for (Cell& cell : table.cells)
    cell.curvature = std::max(cell.variance, std::abs(cell.target - cell.expected)) + cell.ridge;
}

void AimAtShares(TermTable& table) {
  for (Cell& cell : table.cells) cell.target = CanMove(cell) ? cell.measured : cell.expected;
  MeetTotal(table.cells, 1);
  for (Cell& cell : table.cells) cell.ridge = kSharesRidge;
  GuessCurvatures(table);
}

std::vector<double> ShiftByRules(const TermTable& table) {
  std::vector<double> shift(table.width);
  for (size_t first = 0; first < table.cells.size(); first += table.width) {
    const std::span<const Cell> row = std::span(table.cells).subspan(first, table.width);
    double room = 0;
    for (const Cell& cell : row) room += cell.expected > 0 ? SizeOf(cell) : 0;
    for (size_t v = 0; v < row.size() && room > 0; ++v) {
      if (row[v].expected > 0 || row[v].measured <= 2 * kClearSigmas * std::sqrt(row[v].noise))
        continue;
      shift[v] -= row[v].measured;
      for (size_t to = 0; to < row.size(); ++to)
        shift[to] += row[to].expected > 0 ? row[v].measured * SizeOf(row[to]) / room : 0;
    }
  }
  return shift;
}

void AimAtExpected(TermTable& table) {
  for (Cell& cell : table.cells) {
    cell.target = cell.expected;
    cell.ridge = kSharesRidge;
  }
}

void AimLike(const TermTable& coarse, std::span<const uint32_t> cells, TermTable& fine) {
  for (size_t i = 0; i < cells.size(); ++i) {
    const Cell& whole = coarse.cells[cells[i]];
    Cell& cell = fine.cells[i];
    const double gain = 1 - whole.ridge / whole.curvature;
    const double move = gain * (whole.target - whole.expected - whole.ridge * whole.effect);
    const double part = cell.expected / (whole.expected + 1e-300);
    cell.target = std::max(0.0, cell.expected + part * move);
    cell.ridge += kRidgeForSigma * std::sqrt(whole.noise * gain * part);
  }
}

void AimAtSteps(TermTable& table, double spread) {
  constexpr double kHolding = 1e9;
  constexpr double kFarEffect = 12;
  for (Cell& cell : table.cells) cell.target = cell.measured;
  for (size_t first = 0; const size_t end : table.group_ends) {
    MeetTotal(std::span(table.cells).subspan(first, end - first), 1);
    first = end;
  }
  for (Cell& cell : table.cells) {
    if (!CanMove(cell) || !std::isfinite(cell.noise)) {
      cell.ridge = kHolding;
      cell.target = cell.expected + kHolding * cell.effect;
      continue;
    }
    // A cell that the fit has emptied is still one in which the model could have had people.
    cell.room = std::max(cell.room, SizeOf(cell));
    // Noise and chance make the tables disagree, so one fit may move an effect only so far. Even a
    // gap that the other tables never let close leaves the effect near kFarEffect.
    const double damping = std::max(
        kSharesRidge + kRidgeForSigma * std::sqrt(cell.noise + std::max(cell.target, 0.0)),
        std::abs(cell.target - cell.expected) / std::max(kFarEffect - std::abs(cell.effect), 1.0));
    cell.ridge = cell.noise / (1 + cell.room * spread * spread) + damping;
    cell.target += damping * cell.effect;
  }
}

double AimAtRelation(TermTable& table, double scale) {
  const std::span<Cell> cells(table.cells);
  const size_t height = cells.size() / table.width;
  for (Cell& cell : cells) cell.target = CanMove(cell) ? cell.measured : cell.expected;
  for (int sweep = 0; sweep < kMarginSweeps; ++sweep) {
    for (size_t row = 0; row < height; ++row)
      MeetTotal(cells.subspan(row * table.width, table.width), 1);
    for (size_t v = 0; v < table.width && sweep + 1 < kMarginSweeps; ++v)
      MeetTotal(cells.subspan(v), table.width);
  }

  // The truth strays from the model by chance, as any finite table does, and in proportion. With
  // the margins taken off, only this part of the cells is free.
  const double free =
      (1 - 1.0 / static_cast<double>(height)) * (1 - 1.0 / static_cast<double>(table.width));
  std::array<double, kStrayings.size()> costs{};
  std::vector<double> rooms;
  std::vector<double> clear_gaps;
  for (size_t row = 0; row < height; ++row) {
    const std::span<const Cell> own = cells.subspan(row * table.width, table.width);
    const std::vector<double> without = WithoutEffects(own);
    for (size_t v = 0; v < own.size(); ++v) {
      const Cell& cell = own[v];
      const double gap = cell.target - without[v];
      const double clear = clear_gaps.emplace_back(std::max(
          0.0, std::abs(gap) - kClearSigmas * std::sqrt(cell.noise + scale * cell.variance)));
      const double growth = std::max(1.0, without[v] / (cell.expected + 1e-12));
      const double room = rooms.emplace_back(std::max(cell.variance * growth, clear) + 1e-9);
      for (size_t s = 0; s < costs.size() && CanMove(cell); ++s) {
        const double spread =
            cell.noise + kChanceLeft * scale * room + std::pow(kStrayings[s] * room, 2);
        costs[s] += free / 2 *
                    (std::log(spread) +
                     (kTailFreedom + 1) * std::log1p(gap * gap / (free * spread * kTailFreedom)));
      }
    }
  }
  double log_straying = 0;
  double evidence = 0;
  for (size_t s = 0; s < costs.size(); ++s) {
    const double chance = std::exp(std::ranges::min(costs) - costs[s]);
    log_straying += chance * std::log(kStrayings[s]);
    evidence += chance;
  }
  const double straying = std::exp(log_straying / evidence);

  double moves = 0;
  double chance_moves = 0;
  for (size_t i = 0; i < cells.size(); ++i) {
    Cell& cell = cells[i];
    const double room = rooms[i];
    const double spread = std::max(kChanceLeft * scale * room + std::pow(straying * room, 2),
                                   clear_gaps[i] * clear_gaps[i]);
    cell.ridge = cell.noise * room / spread + kLeastRidge + kRidgeForSigma * std::sqrt(cell.noise);
    const double gap = cell.target - cell.expected;
    const double steepest =
        std::max(cell.variance, std::abs(gap) - kClearSigmas * std::sqrt(cell.noise));
    cell.curvature = steepest + cell.ridge;
    const double move = std::abs(gap) * steepest / cell.curvature;
    // A few small cells count as much as many large ones, if they move by much of what they hold.
    const double by_chance = std::sqrt(std::max(scale, 1.0) * cell.variance * free);
    moves += move > 3 * by_chance + std::max(scale, 1.0) ? HUGE_VAL : move;
    chance_moves += by_chance;
  }
  return moves / (chance_moves + 1e-300);
}

}  // namespace twofold
