#include <algorithm>

#include "boundary/protect/randomize.h"
#include "schema/schema_io.h"
#include "steps/plan/make_plan.h"
#include "steps/tally/counter.h"
#include "steps/tally/estimate.h"
#include "support/checks.h"

namespace twofold {
namespace {

// By the Chernoff bound, a true coverage within 94.4% and 97.1% shows outside 93% to 98% in this
// many runs for under one seed in 10^5.
constexpr int kCollections = 8000;
constexpr size_t kPeople = 2000;

/// Column a has a value that nobody has, and three rare ones. Column b depends on it.
CodeBatch Population() {
  const std::vector<size_t> counts = {0, 1, 5, 20, 374, 1600};
  CodeBatch people{.rows = kPeople, .columns = std::vector<std::vector<Code>>(3)};
  for (size_t a = 0; a < counts.size(); ++a) {
    for (size_t i = 0; i < counts[a]; ++i) {
      people.columns[0].push_back(a);
      people.columns[1].push_back(i % (a + 1) == 0);
      people.columns[2].push_back(i % 3);
    }
  }
  return people;
}

/// The least and the greatest coverage, over the values of a and, if `pairs`, those of (a, b).
/// `narrowing` scales the variances that the intervals assume.
std::pair<double, double> CoverageRange(const Budget& budget, bool pairs, double narrowing = 1) {
  const auto plan = std::make_shared<const Plan>(MakePlan(ParseSchema(R"(format = 1
      columns = [{ name = "a", values = ["p", "q", "r", "s", "t", "u"] },
                 { name = "b", values = ["x", "y"] }, { name = "c", values = ["x", "y", "z"] }])",
                                                                      "schema"),
                                                          budget));
  const CodeBatch people = Population();
  std::vector<double> truth(6 + 12);
  for (size_t i = 0; i < kPeople; ++i) {
    ++truth[people.columns[0][i]];
    ++truth[6 + 2 * people.columns[0][i] + people.columns[1][i]];
  }
  std::vector<double> covered(pairs ? truth.size() : 6);
  const Tally empty = pairs ? EmptyTally(plan) : EmptyTally(plan, {});
  RandomStream random(TestKey(1));
  for (int run = 0; run < kCollections; ++run) {
    Reports reports = Randomize(RawBatch(people), *plan, random);
    KeptCoder(plan->schema).Apply(reports);
    Counter counter(empty);
    counter.Add(reports);
    Shares shares = EstimateColumns(*plan, counter.tally().Total())[0];
    if (pairs) std::ranges::copy(EstimatePair(counter.tally(), 0, 1), std::back_inserter(shares));
    for (size_t v = 0; v < covered.size(); ++v) {
      Share& share = shares.at(v);
      for (double* part : {&share.absent, &share.present, &share.sampling}) *part *= narrowing;
      const auto [low, high] = share.Interval95();
      covered[v] += low <= truth[v] / kPeople && truth[v] / kPeople <= high;
    }
  }
  const auto [least, most] = std::ranges::minmax(covered);
  return {least / kCollections, most / kCollections};
}

TEST(Intervals, CoverEveryValueAndPair) {
  for (const Budget& budget :
       {Budget{.epsilon = 1}, Budget{.epsilon = 3}, Budget{.column_epsilon = 1},
        Budget{.column_epsilon = 2, .method = Method::kSecondary}}) {
    const auto [least, most] = CoverageRange(budget, /*pairs=*/true);
    EXPECT_GE(least, 0.93);
    EXPECT_LE(most, 0.98);
  }
}

TEST(Intervals, ErrTowardCoveringWhereHardlyAnyReportIsFalse) {
  EXPECT_GE(CoverageRange({.column_epsilon = 9}, /*pairs=*/true).first, 0.93);
}

TEST(Intervals, TheCheckCatchesIntervalsATenthTooNarrow) {
  EXPECT_LT(CoverageRange({.column_epsilon = 1}, /*pairs=*/false, 0.81).first, 0.93);
}

TEST(Intervals, AreTheUsualOnesAwayFromTheEnds) {
  const auto [low, high] = Share{.value = 0.5, .absent = 1e-4, .present = 1e-4}.Interval95();
  EXPECT_NEAR(low, 0.5 - 0.0195996, 1e-6);
  EXPECT_NEAR(high, 0.5 + 0.0195996, 1e-6);
}

TEST(Intervals, AnEstimateBeyondAnEndStillHasAWidth) {
  const auto [low, high] = Share{.value = -0.03, .absent = 1e-4, .present = 1e-4}.Interval95();
  EXPECT_EQ(low, 0);
  EXPECT_GT(high, 0.003);
  EXPECT_NEAR((Share{.value = 1.03, .absent = 1e-4, .present = 1e-4}.Interval95().low), 1 - high,
              1e-9);
}

}  // namespace
}  // namespace twofold
