#include "inspect/experiment/ranking.h"

#include <gtest/gtest.h>

#include "privacy/random/random.h"
#include "support/checks.h"

namespace twofold {
namespace {

TEST(IntervalOfMean, IsStudents) {
  // The standard error is sqrt(2.5 / 5), and t at four degrees of freedom is 2.7764.
  const MeanInterval interval = IntervalOfMean(std::vector<double>{1, 2, 3, 4, 5});
  EXPECT_DOUBLE_EQ(interval.mean, 3);
  EXPECT_NEAR(interval.margin, 2.7764 * std::sqrt(0.5), 1e-4);
}

TEST(Rank, ComparesRunByRun) {
  // Runs differ far more than groups, and yet group 1 is behind group 2 in every one.
  const Ranking ranking =
      Rank({{9, 12, 38, 35}, {11, 21.1, 30.9, 41}, {10, 20, 30, 40}, {0, 0, 0, 200}});
  EXPECT_EQ(ranking.winner, 0);
  EXPECT_EQ(ranking.second, 2);
  EXPECT_FALSE(ranking.ClearlyBehind(2));
  EXPECT_FALSE(ranking.ClearlyBehind(3));
  EXPECT_TRUE(Rank({{11, 21.1, 30.9, 41}, {10, 20, 30, 40}}).ClearlyBehind(0));
}

/// How often one of four groups is called clearly behind, if the last is worse by `handicap`.
double ShareOfClaims(double handicap, int repeats) {
  RandomStream random(TestKey(1));
  int claims = 0;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    std::vector<std::vector<double>> scores(4, std::vector<double>(10));
    for (std::vector<double>& runs : scores) {
      for (double& score : runs) score = random.Uniform() + random.Uniform() + random.Uniform();
    }
    for (double& score : scores[3]) score += handicap;
    const Ranking ranking = Rank(scores);
    bool claimed = false;
    for (size_t group = 0; group < 4; ++group) claimed = claimed || ranking.ClearlyBehind(group);
    claims += claimed;
  }
  return static_cast<double>(claims) / repeats;
}

TEST(Rank, SeldomFindsADifferenceAmongEqualGroups) {
  EXPECT_LT(ShareOfClaims(0, 10'000), 0.05 + Tolerance(1, 10'000));
  EXPECT_GT(ShareOfClaims(1, 1000), 0.5);
}

}  // namespace
}  // namespace twofold
