#include "privacy/mechanism/shuffling.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

namespace twofold {
namespace {

double BinomialChance(int count, int trials, double chance) {
  if (count < 0 || count > trials) return 0;
  double logarithm = count * std::log(chance) + (trials - count) * std::log1p(-chance);
  for (int i = 0; i < count; ++i) logarithm += std::log(static_cast<double>(trials - i) / (i + 1));
  return std::exp(logarithm);
}

/// The δ between the two distributions of the theorem, summed over every outcome.
double DeltaByDefinition(int people, double local, double epsilon) {
  const double truthful = std::exp(local) / (std::exp(local) + 1);
  double delta = 0;
  for (int clones = 0; clones < people; ++clones) {
    const double chance = BinomialChance(clones, people - 1, std::exp(-local));
    for (int a = 0; a <= clones + 1; ++a) {
      const double with = BinomialChance(a - 1, clones, 0.5);
      const double without = BinomialChance(a, clones, 0.5);
      delta += chance * std::max(0.0, std::lerp(without, with, truthful) -
                                          std::exp(epsilon) * std::lerp(with, without, truthful));
    }
  }
  return delta;
}

TEST(ShuffledEpsilon, IsTheLeastStepAtWhichTheDefinitionHolds) {
  for (const auto& [people, local] :
       {std::pair(30, 0.2), std::pair(120, 1.0), std::pair(250, 2.0)}) {
    const double epsilon = ShuffledEpsilon(people, local).value_or(0);
    EXPECT_LE(DeltaByDefinition(people, local, epsilon), kShuffledDelta);
    // A ten-thousandth of δ is set aside for rounding.
    EXPECT_GT(DeltaByDefinition(people, local, epsilon - 1e-4), 0.9999 * kShuffledDelta);
  }
}

TEST(ShuffledEpsilon, MatchesValuesThatWereComputedApart) {
  // These are rounded to the nearest step, and the bound is rounded up.
  const auto excess = [](uint64_t people, double local, double delta, double known) {
    return std::round(1e4 * (ShuffledEpsilon(people, local, delta).value_or(0) - known));
  };
  for (const double steps : {excess(100'000, 4, 1e-6, 0.1698), excess(10'000, 4, 1e-6, 0.6009),
                             excess(30'162, 6, 1e-6, 1.0851), excess(2000, 3, 1e-9, 1.1165)}) {
    EXPECT_TRUE(steps == 0 || steps == 1) << steps;
  }
}

TEST(ShuffledEpsilon, FallsWithThePeopleAndIsAbsentWithoutAGain) {
  double before = 4;
  for (uint64_t people = 10'000; people <= 1'000'000'000; people *= 10) {
    const double epsilon = ShuffledEpsilon(people, 4).value_or(4);
    EXPECT_LT(epsilon, before);
    EXPECT_GT(epsilon, before / 12);
    before = epsilon;
  }
  EXPECT_EQ(ShuffledEpsilon(1, 1), std::nullopt);
  EXPECT_EQ(ShuffledEpsilon(100, 4), std::nullopt);
  EXPECT_EQ(ShuffledEpsilon(1'000'000, 1000), std::nullopt);
}

TEST(ShuffledEpsilon, BeginsSoonAfterTheFewestPeople) {
  for (const double local : {0.1, 1.0, 1.23456, 4.0, 8.0}) {
    const uint64_t fewest = FewestToShuffle(local);
    EXPECT_EQ(ShuffledEpsilon(fewest - 1, local), std::nullopt) << local;
    EXPECT_NE(ShuffledEpsilon(4 * fewest + 40, local), std::nullopt) << local;
  }
}

}  // namespace
}  // namespace twofold
