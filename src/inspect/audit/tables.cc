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
  /// The sum over them of the squared distance by which one person moved each.
  double squares = 0;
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

/// One person, who has the first value of every column, or the last of every protected one.
ExactCounts CountOne(const Plan& plan, bool last) {
  CodeBatch codes{1, {}};
  for (const Column& column : plan.schema.columns) {
    codes.columns.push_back(
        {static_cast<Code>(last && column.is_protected() ? column.size() - 1 : 0)});
  }
  ExactCounts counts(plan);
  counts.Add(RawBatch(codes), codes);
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
  const ExactCounts one = CountOne(plan, /*last=*/false);
  const ExactCounts other = CountOne(plan, /*last=*/true);
  std::map<uint64_t, Sample> samples;
  size_t cells = 1;
  for (size_t t = 0; t < plan.measurements.size(); ++t) {
    const Gaussian& noise = plan.measurements[t].noise;
    Sample& sample =
        samples.try_emplace(noise.units, Sample{t, std::sqrt(noise.variance())}).first->second;
    cells += one.tables()[t].size();
    for (size_t i = 0; i < one.tables()[t].size(); ++i) {
      sample.squares += std::pow(
          static_cast<double>(one.tables()[t][i]) - static_cast<double>(other.tables()[t][i]), 2);
    }
  }

  const size_t runs = trials.value_or(std::min<size_t>(kDraws / cells + 1, 200'000));
  std::mutex mutex;
  std::atomic<size_t> done = 0;
  const auto draw = [&](size_t run) {
    const NoisyTables noisy =
        add_noise(CountOne(plan, /*last=*/false), plan, Hasher(key).Add(run).Finish());
    const std::scoped_lock lock(mutex);
    for (size_t t = 0; t < noisy.size(); ++t) {
      Sample& sample = samples.at(plan.measurements[t].noise.units);
      for (size_t i = 0; i < noisy[t].size(); ++i) {
        sample.Add(noisy[t][i] - static_cast<int64_t>(one.tables()[t][i]));
      }
    }
    ++done;
  };
  ParallelFor(threads, runs, draw,
              [&] { poll(static_cast<double>(done) / static_cast<double>(runs)); });

  TablesTest test{.rho = RoundUp(TablesRho(plan))};
  const double each = risk / static_cast<double>(2 * samples.size());
  for (const auto& [units, sample] : samples) {
    test.draws += sample.draws;
    test.rho_lower_bound += sample.squares / (2 * std::pow(sample.MostSigma(each), 2));
    if (sample.FitsItsLaw(each)) continue;
    test.failures.push_back(
        fmt::format("The noise on {} is not a discrete Gaussian with σ = {:.4g}.",
                    NameOf(plan.measurements[sample.table], plan.schema), sample.sigma));
  }
  if (test.rho_lower_bound > test.rho) {
    test.failures.push_back(
        fmt::format("The tables reveal at least ρ = {:.4g}; their integers allow {:.4g}.",
                    test.rho_lower_bound, test.rho));
  }
  return test;
}

}  // namespace twofold
