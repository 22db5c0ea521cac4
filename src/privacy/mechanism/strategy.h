#pragma once

#include <cstdint>
#include <vector>

#include "privacy/mechanism/plan.h"
#include "privacy/mechanism/runs.h"

namespace twofold {

/// What a curator adds noise to. The tables are those of the plan, with two changes that buy more
/// accuracy for the same ρ:
///
/// - In a table of several columns, the bins of a number are joined into as many runs as the noise
///   lets one tell apart.
/// - A pair is centred: the means of its rows and of its columns are taken off, since the tables of
///   single columns tell those. To stay whole, its cells are multiplied by their number.
struct Strategy {
  std::vector<Measurement> tables;
  /// Indexed like the schema's columns, and empty for one without codes.
  std::vector<Runs> runs;
  /// Each person is counted so many times.
  uint32_t records = 1;

  /// The runs of each column of `table`. A single column is always counted code by code.
  [[nodiscard]] std::vector<Runs> RunsOf(const Measurement& table) const;
  /// The number of cells of its Statistic.
  [[nodiscard]] size_t Cells(const Measurement& table) const;
  /// What its Statistic is multiplied by, beside counts of people.
  [[nodiscard]] double Scale(const Measurement& table) const;
  /// The variance of its noise, in people squared.
  [[nodiscard]] double Variance(const Measurement& table) const;

  /// The integers that get the noise, from the `counts` of the table's codes.
  [[nodiscard]] std::vector<int64_t> Statistic(const Measurement& table,
                                               const std::vector<uint64_t>& counts) const;
};

/// What a curator measured: the Statistic of each table, with its noise.
struct NoisyTables {
  Strategy strategy;
  std::vector<std::vector<int64_t>> cells;
};

/// Counts each of the plan's tables as it is, with the plan's own noise.
[[nodiscard]] Strategy PlainStrategy(const Plan& plan);

/// The strategy for so many people, whose ρ is at most the plan's. It follows from public things
/// alone. It fixes how many runs each column has, and leaves where they end to the first round.
[[nodiscard]] Strategy StrategyFor(const Plan& plan, uint64_t rows);

/// A bound on what a strategy costs, wherever its runs end. The proof derives it.
[[nodiscard]] long double StrategyRho(const Schema& schema, const Strategy& strategy);

/// The most that one table costs, if only those of its columns can change that are in `changing`.
[[nodiscard]] long double TableRho(const Strategy& strategy, const Measurement& table,
                                   std::span<const size_t> changing);

}  // namespace twofold
