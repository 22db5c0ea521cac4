#include "inspect/audit/tables.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <map>
#include <mutex>
#include <numbers>

#include "base/pipeline.h"
#include "inspect/audit/bounds.h"
#include "privacy/mechanism/accounting.h"

namespace twofold {
namespace {

// By default, about so many cells are drawn in all.
constexpr size_t kDraws = 6'000'000;
// The events are that the noise is within so many σ. The middle one tells most about σ.
constexpr std::array kReaches = {0.25, 0.75, 1.5, 2.25, 3.0};
constexpr size_t kTelling = kReaches.size() / 2;
// A person changes in every column, in every other one, or in the rest. A centred table moves the
// most when only one of its columns changes.
constexpr size_t kChanges = 3;

/// The probability of a discrete Gaussian draw from −`reach` to `reach`.
double Within(double sigma, double reach) {
  // From here on the continuous law is within 1e-6, which no number of trials can see.
  if (sigma > 300) return std::erf((reach + 0.5) / (sigma * std::numbers::sqrt2));
  double inside = 1;
  double all = 1;
  for (int y = 1; y < 9 * sigma + 2; ++y) {
    const double mass = 2 * std::exp(-y * y / (2 * sigma * sigma));
    all += mass;
    if (y <= reach) inside += mass;
  }
  return inside / all;
}

/// What was drawn for the tables that have one σ.
struct Sample {
  /// The first of those tables.
  size_t table = 0;
  double sigma = 0;
  /// For each change to one person, the sum over them of the squared distance that each moved.
  std::array<double, kChanges> squares{};
  uint64_t draws = 0;
  uint64_t positive = 0;
  std::array<uint64_t, kReaches.size()> within{};

  [[nodiscard]] double Reach(size_t event) const { return std::floor(kReaches[event] * sigma); }

  void Add(int64_t noise) {
    ++draws;
    positive += noise > 0;
    for (size_t event = 0; event < within.size(); ++event) {
      within[event] += static_cast<double>(std::abs(noise)) <= Reach(event);
    }
  }

  [[nodiscard]] bool FitsItsLaw(double risk) const {
    const auto fits = [&](uint64_t count, double chance) {
      const auto [low, high] = ChanceLimits(count, draws, risk / (kReaches.size() + 1));
      return low <= chance && chance <= high;
    };
    bool all = fits(positive, (1 - Within(sigma, 0)) / 2);
    for (size_t event = 0; event < within.size(); ++event) {
      all = all && fits(within[event], Within(sigma, Reach(event)));
    }
    return all;
  }

  /// The widest noise that would have stayed so near zero.
  [[nodiscard]] double MostSigma(double risk) const {
    const double least = ChanceLimits(within[kTelling], draws, risk).first;
    double low = 0;
    double high = 1e9;
    for (int halving = 0; halving < 60; ++halving) {
      const double middle = (low + high) / 2;
      (Within(middle, Reach(kTelling)) >= least ? low : high) = middle;
    }
    return high;
  }
};

/// One person, who has the first value of every column, and after a `change` the last of some.
ExactCounts CountOne(const Plan& plan, std::optional<size_t> change = {}) {
  CodeBatch codes{1, {}};
  for (const Column& column : plan.schema.columns) {
    const bool last = change && codes.columns.size() % 2 != *change;
    codes.columns.push_back(
        {static_cast<Code>(last && column.is_protected() ? column.size() - 1 : 0)});
  }
  ExactCounts counts(plan);
  // The tables move the most if all of the person's records change alike.
  CodeBatch records{plan.records.value_or(1), codes.columns};
  for (std::vector<Code>& column : records.columns) column.resize(records.rows, Code{column[0]});
  counts.Add(RawBatch(std::move(records)), codes);
  return counts;
}

std::string NameOf(const Measurement& table, const Schema& schema) {
  std::vector<std::string> names;
  names.reserve(table.columns.size());
  for (const size_t c : table.columns) names.push_back(schema.columns[c].name);
  return fmt::format("\"{}\"", fmt::join(names, "\" by \""));
}

}  // namespace

TablesTest TestTables(const Plan& plan, const NoiseAdder& add_noise, std::optional<size_t> trials,
                      double risk, const Key& key, size_t threads,
                      const std::function<void(double)>& poll) {
  // The first and the last bin are in the first and the last run, wherever the runs end.
  const Strategy strategy = StrategyFor(plan, /*rows=*/1);
  const auto statistics = [&](const ExactCounts& counts) {
    std::vector<std::vector<int64_t>> all;
    all.reserve(strategy.tables.size());
    for (const Measurement& table : strategy.tables)
      all.push_back(strategy.Statistic(table, counts.tables()[all.size()]));
    return all;
  };
  const std::vector<std::vector<int64_t>> one = statistics(CountOne(plan));
  std::map<uint64_t, Sample> samples;
  for (size_t change = 0; change < kChanges; ++change) {
    const std::vector<std::vector<int64_t>> other = statistics(CountOne(plan, change));
    for (size_t t = 0; t < one.size(); ++t) {
      const Gaussian& noise = strategy.tables[t].noise;
      Sample& sample =
          samples.try_emplace(noise.units, Sample{t, std::sqrt(noise.variance())}).first->second;
      for (size_t i = 0; i < one[t].size(); ++i)
        sample.squares[change] += std::pow(static_cast<double>(one[t][i] - other[t][i]), 2);
    }
  }
  size_t cells = 1;
  for (const std::vector<int64_t>& table : one) cells += table.size();

  const size_t runs = trials.value_or(std::min<size_t>(kDraws / cells + 1, 200'000));
  std::mutex mutex;
  std::atomic<size_t> done = 0;
  const auto draw = [&](size_t run) {
    const NoisyTables noisy = add_noise(CountOne(plan), plan, Hasher(key).Add(run).Finish());
    const std::scoped_lock lock(mutex);
    for (size_t t = 0; t < one.size(); ++t) {
      Sample& sample = samples.at(strategy.tables[t].noise.units);
      for (size_t i = 0; i < one[t].size(); ++i) sample.Add(noisy.cells.at(t).at(i) - one[t][i]);
    }
    ++done;
  };
  ParallelFor(threads, runs, draw,
              [&] { poll(static_cast<double>(done) / static_cast<double>(runs)); });

  TablesTest test{.rho = RoundUp(TablesRho(plan))};
  const double each = risk / static_cast<double>(2 * samples.size());
  std::array<double, kChanges> rhos{};
  for (const auto& [units, sample] : samples) {
    test.draws += sample.draws;
    const double variance = std::pow(sample.MostSigma(each), 2);
    for (size_t change = 0; change < kChanges; ++change)
      rhos[change] += sample.squares[change] / (2 * variance);
    if (sample.FitsItsLaw(each)) continue;
    test.failures.push_back(
        fmt::format("The noise on {} is not a discrete Gaussian with σ = {:.4g}.",
                    NameOf(plan.measurements[sample.table], plan.schema), sample.sigma));
  }
  test.rho_lower_bound = std::ranges::max(rhos);
  if (test.rho_lower_bound > test.rho) {
    test.failures.push_back(
        fmt::format("The tables reveal at least ρ = {:.4g}; their integers allow {:.4g}.",
                    test.rho_lower_bound, test.rho));
  }
  return test;
}

}  // namespace twofold
