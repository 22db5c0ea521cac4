#include "inspect/evaluate/verdict.h"

#include <gtest/gtest.h>

#include "base/json.h"
#include "inspect/evaluate/number_errors.h"

namespace twofold {
namespace {

std::string OnColumns(double error) { return Verdict({error, 0.01, 0}, std::nullopt).back(); }
std::string OnPairs(const Errors& errors) { return Verdict({}, errors).back(); }

TEST(Verdict, JudgesColumnsByTheirError) {
  EXPECT_TRUE(OnColumns(0.012).starts_with("Single columns are as accurate"));
  EXPECT_TRUE(OnColumns(0.04).starts_with("Single columns are close"));
  EXPECT_TRUE(OnColumns(0.1).starts_with("Single columns are only roughly"));
  EXPECT_TRUE(OnColumns(0.3).starts_with("Single columns are far"));
}

TEST(Verdict, PlacesPairsBetweenTheYardsticks) {
  EXPECT_TRUE(OnPairs({0.012, 0.01, 0.1}).starts_with("Pairs of columns are as accurate"));
  EXPECT_TRUE(OnPairs({0.03, 0.01, 0.1}).starts_with("Most"));
  EXPECT_TRUE(OnPairs({0.05, 0.01, 0.1}).starts_with("The relations between columns survive in"));
  EXPECT_TRUE(OnPairs({0.09, 0.01, 0.1}).starts_with("Pairs of columns are little better"));
  EXPECT_TRUE(OnPairs({0.2, 0.01, 0.1}).starts_with("Pairs of columns are no better"));
  EXPECT_TRUE(OnPairs({0.2, 0.01, 0.012}).starts_with("The original has few relations"));
}

TEST(Verdict, UnrelatedPairsDoNotHideTheStrongOnes) {
  std::vector<Errors> pairs(20, {0.06, 0.01, 0.01});
  EXPECT_EQ(OnStrongestPairs(pairs), std::nullopt);
  pairs[3] = pairs[7] = {0.2, 0.01, 0.8};
  EXPECT_TRUE(OnStrongestPairs(pairs)->starts_with("The strongest relations mostly survive"));
  pairs[3] = pairs[7] = {0.7, 0.01, 0.8};
  EXPECT_TRUE(OnStrongestPairs(pairs)->starts_with("The strongest relations are mostly lost"));
}

TEST(Verdict, ACloseTableMayHaveLostItsRelation) {
  EXPECT_FALSE(LostItsRelation({0.04, 0.005, 0.006}));
  EXPECT_FALSE(LostItsRelation({0.02, 0.005, 0.045}));
  EXPECT_TRUE(LostItsRelation({0.04, 0.005, 0.045}));
  EXPECT_FALSE(LostItsRelation({0.06, 0.005, 0.5}));
}

TEST(CompareNumbers, ThinsALongColumnEvenlyAndKeepsItsMean) {
  constexpr int kRows = 1'000'001;
  NumberSample original;
  NumberSample released;
  for (int row = 0; row < kRows; ++row) original.Add(row);
  for (int row = 0; row < 1000; ++row) released.Add(1000.0 * row + 100'500);
  EXPECT_LT(original.values().size(), kRows / 3);
  Json entry;
  CompareNumbers(original, released, entry);
  EXPECT_NEAR(entry["original"]["quantiles"]["0.9"].get<double>(), 900'000, 8);
  // Everything moved by 100,000, and the mean distance from the median is 250,000.
  EXPECT_NEAR(entry["mean_error"].get<double>(), 0.4, 1e-4);
  EXPECT_NEAR(entry["quantile_error"].get<double>(), 0.4, 1e-4);
}

}  // namespace
}  // namespace twofold
