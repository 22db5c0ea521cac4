#include <gtest/gtest.h>

#include <map>

#include "boundary/protect/exact_counts.h"
#include "privacy/mechanism/accounting.h"
#include "support/plans.h"

namespace twofold {
namespace {

constexpr int kGaussianDraws = 400'000;

/// The largest gap between the cumulative frequencies of draws and the law with this σ².
double GapFromLaw(const Gaussian& drawn, double variance) {
  RandomStream random(TestKey(drawn.units));
  std::map<int64_t, double> seen;
  for (int i = 0; i < kGaussianDraws; ++i) seen[drawn.Draw(random)] += 1.0 / kGaussianDraws;
  const auto reach = static_cast<int64_t>(10 * std::sqrt(variance)) + 10;
  const auto mass = [&](int64_t y) {
    return std::exp(-static_cast<double>(y * y) / (2 * variance));
  };
  double total = 0;
  for (int64_t y = -reach; y <= reach; ++y) total += mass(y);
  double gap = 0;
  double worst = 0;
  for (int64_t y = -reach; y <= reach; ++y) {
    gap += (seen.contains(y) ? seen[y] : 0) - mass(y) / total;
    worst = std::max(worst, std::abs(gap));
  }
  return worst;
}

// By Dvoretzky, Kiefer and Wolfowitz, Hoeffding's bound for one cell holds for all these gaps.
TEST(Gaussian, FollowsItsExactLaw) {
  for (const uint64_t units : {1ULL, 6'000ULL, 65'536ULL, 200'001ULL, 97'123'457ULL, 1ULL << 46}) {
    const Gaussian noise{units};
    EXPECT_LT(GapFromLaw(noise, noise.variance()), Tolerance(1, kGaussianDraws)) << units;
  }
}

TEST(Gaussian, ThatTestCatchesATenthTooLittleVariance) {
  for (const uint64_t units : {40'000ULL, 200'001ULL, 97'123'457ULL}) {
    const Gaussian narrow{units * 9 / 10};
    EXPECT_GT(GapFromLaw(narrow, Gaussian{units}.variance()), Tolerance(1, kGaussianDraws))
        << units;
  }
}

TEST(Gaussian, NeverCostsMoreThanItWasGiven) {
  for (const long double rho : {1e-10L, 3e-5L, 0.024356L, 1.0L, 2.0L, 777.0L}) {
    const Gaussian noise = Gaussian::Costing(rho);
    ASSERT_TRUE(noise.Valid());
    EXPECT_LE(noise.Rho(), rho);
    EXPECT_GT(noise.Rho(), 0.98 * rho);
  }
  EXPECT_FALSE(Gaussian::Costing(1e-12L).Valid());
  EXPECT_FALSE(Gaussian::Costing(0).Valid());
}

TEST(Conversion, GivesThePublishedValues) {
  EXPECT_NEAR(RhoOfEpsilon(1, 1e-6), 0.024356, 1e-6);
  EXPECT_NEAR(RhoOfEpsilon(4, 1e-6), 0.311065, 1e-6);
  EXPECT_NEAR(EpsilonOfRho(0.024356, 1e-6), 1, 2e-5);
  EXPECT_NEAR(EpsilonOfRho(0.311065, 1e-6), 4, 2e-5);
}

/// The exact δ at ε of one table with this noise, in which a person moves from a cell to another.
double ExactDelta(double variance, double epsilon) {
  const auto reach = static_cast<int>(12 * std::sqrt(variance)) + 2;
  double total = 0;
  double delta = 0;
  for (int a = -reach; a <= reach; ++a) {
    for (int b = -reach; b <= reach; ++b) {
      const double here = std::exp(-(a * a + b * b) / (2 * variance));
      const double there = std::exp(-((a + 1) * (a + 1) + (b - 1) * (b - 1)) / (2 * variance));
      total += here;
      delta += std::max(0.0, here - std::exp(epsilon) * there);
    }
  }
  return delta / total;
}

TEST(Conversion, HoldsForTheExactLawAndNotForNoiseOfSensitivityOne) {
  for (const double epsilon : {0.5, 1.0, 4.0, 20.0}) {
    const Plan plan =
        MakePlan(SchemaOfSizes({2}), {.epsilon = epsilon, .trust = Trust::kCurator, .delta = 1e-6});
    ASSERT_EQ(plan.measurements.size(), 1U);
    const double variance = plan.measurements[0].noise.variance();
    EXPECT_LE(ExactDelta(variance, plan.epsilon), 1e-6);
    EXPECT_GT(ExactDelta(variance / 2, plan.epsilon), 1e-6);
  }
}

/// The most that any change to the protected cells of one of two people costs in ρ, by enumeration.
long double WorstRho(const Plan& plan, size_t times_counted) {
  const auto counts_of = [&](int person, int other) {
    CodeBatch codes{0, std::vector<std::vector<Code>>(3)};
    for (size_t i = 0; i <= times_counted; ++i, ++codes.rows) {
      const int who = i < times_counted ? person : other;
      codes.columns[0].push_back(who % 2);
      codes.columns[1].push_back(who / 2 % 3);
      codes.columns[2].push_back(who / 6);
    }
    ExactCounts counts(plan);
    counts.Add(RawBatch(codes), codes);
    return counts.tables();
  };
  long double worst = 0;
  for (int i = 0; i < 12 * 6 * 12; ++i) {
    const int person = i % 12;
    const auto before = counts_of(person, i / 72);
    const auto after = counts_of(person / 6 * 6 + i / 12 % 6, i / 72);
    long double rho = 0;
    for (size_t t = 0; t < before.size(); ++t) {
      for (size_t cell = 0; cell < before[t].size(); ++cell) {
        const auto moved = static_cast<int64_t>(before[t][cell] - after[t][cell]);
        rho +=
            static_cast<long double>(moved * moved) / (2 * plan.measurements[t].noise.variance());
      }
    }
    worst = std::max(worst, rho);
  }
  return worst;
}

Plan TinyPlan() {
  Schema schema = SchemaOfSizes({2, 3, 2});
  schema.columns[2].role = Role::kKeep;
  schema.focus = {{"c0", "c1", "c2"}};
  return MakePlan(schema, {.epsilon = 1, .trust = Trust::kCurator});
}

TEST(NoisyTables, CostExactlyTheStatedRho) {
  const Plan plan = TinyPlan();
  EXPECT_EQ(plan.measurements.size(), 2U + 3 + 1);
  EXPECT_NEAR(WorstRho(plan, 1) / TablesRho(plan), 1, 1e-12);
  EXPECT_NEAR(WorstRho(plan, 2) / TablesRho(plan), 4, 1e-12);
  EXPECT_LE(EpsilonOfRho(TablesRho(plan), 1e-9), plan.epsilon);
}

TEST(NoisyTables, PartsAddUpToTheWhole) {
  const Plan plan = TinyPlan();
  ExactCounts whole(plan);
  ExactCounts sum(plan);
  for (const uint64_t seed : {1, 2}) {
    const CodeBatch people = RelatedPeople(plan.schema, 100, 0.5, seed);
    whole.Add(RawBatch(people), people);
    ExactCounts part(plan);
    part.Add(RawBatch(people), people);
    sum += ExactCounts(plan, part.Pack());
  }
  EXPECT_EQ(sum.rows(), 200U);
  EXPECT_EQ(sum.tables(), whole.tables());
  ErrorOf(ErrorKind::kInput, [&] { return ExactCounts(plan, "short"); });
}

TEST(NoisyTables, OneKeyGivesOtherNoiseToOtherCounts) {
  const Plan plan = TinyPlan();
  const auto noise_of = [&](uint64_t seed) {
    const CodeBatch people = RelatedPeople(plan.schema, 100, 0.5, seed);
    ExactCounts counts(plan);
    counts.Add(RawBatch(people), people);
    const auto exact = counts.tables();
    auto [strategy, noise] = AddNoise(std::move(counts), plan, TestKey(0));
    for (size_t t = 0; t < noise.size(); ++t) {
      std::ranges::transform(noise[t], strategy.Statistic(strategy.tables[t], exact[t]),
                             noise[t].begin(), std::minus());
    }
    return noise;
  };
  EXPECT_EQ(noise_of(1), noise_of(1));
  EXPECT_NE(noise_of(1), noise_of(2));
}

}  // namespace
}  // namespace twofold
