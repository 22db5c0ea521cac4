#include "inspect/evaluate/figures.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "privacy/random/random.h"
#include "support/checks.h"
#include "tables.h"

namespace twofold {
namespace {

TEST(KlDivergence, SmoothsOnlyTheValuesThatOccur) {
  // (3.5, 1.5, 0.5) / 5.5 against (1.5, 2.5, 1.5) / 5.5.
  const double expected =
      (3.5 * std::log(3.5 / 1.5) + 1.5 * std::log(1.5 / 2.5) + 0.5 * std::log(0.5 / 1.5)) / 5.5;
  EXPECT_NEAR(KlDivergence({3, 1, 0}, {1, 2, 1}), expected, 1e-12);
  EXPECT_NEAR(KlDivergence({3, 0, 1, 0, 0}, {1, 0, 2, 1, 0}), expected, 1e-12);
}

TEST(NormalKl, FollowsTheClosedForm) {
  // Mean 1 and variance 1, against mean 1.5 and variance 0.25.
  EXPECT_NEAR(NormalKl({5, 0, 5}, {0, 5, 5}), (std::log(0.25) + 1.25 / 0.25 - 1) / 2, 1e-12);
}

TEST(NormalKl, IsFiniteForConstantColumns) {
  EXPECT_EQ(NormalKl({10, 0}, {10, 0}), 0);
  EXPECT_NEAR(NormalKl({10, 0}, {0, 10}), 10, 1e-12);
}

TEST(TotalVariation, ComparesSharesAndNotCounts) {
  EXPECT_EQ(TotalVariation({1, 2}, {10, 20}), 0);
  EXPECT_EQ(TotalVariation({3, 1, 0}, {2, 2, 4}), 0.5);
}

CodedTable RandomTable(const std::vector<size_t>& sizes, size_t rows, uint64_t seed) {
  RandomStream random(TestKey(seed));
  CodedTable table{.sizes = sizes};
  for (const size_t size : sizes) {
    CodedColumn& column = table.columns.emplace_back();
    // A few codes, spread over the whole range, so that rows meet in cells.
    for (size_t row = 0; row < rows; ++row) column.Add((size - 1) * random.Below(5) / 4);
  }
  return table;
}

double PlainDistance(const CodedTable& a, const CodedTable& b, const Group& group) {
  std::map<std::vector<uint32_t>, double> gaps;
  for (const CodedTable* table : {&a, &b}) {
    for (size_t row = 0; row < table->rows(); ++row) {
      std::vector<uint32_t> cell;
      for (const size_t c : group) cell.push_back(table->columns[c][row]);
      gaps[cell] += (table == &a ? 1.0 : -1.0) / table->rows();
    }
  }
  double sum = 0;
  for (const auto& [cell, gap] : gaps) sum += std::abs(gap) / 2;
  return sum;
}

TEST(Distances, MatchPlainCountingForSmallAndHugeDomains) {
  const std::vector<size_t> sizes = {2, 4 * 65'536 + 1, 7, 60'000, 3'000'000, 1};
  const CodedTable a = RandomTable(sizes, 500, 1);
  const CodedTable b = RandomTable(sizes, 300, 2);
  for (size_t ways = 1; ways <= 3; ++ways) {
    const Groups groups = ChooseGroups(std::vector(sizes.size(), true), ways);
    const std::vector<double> found = Distances(a, std::array{&b}, groups.chosen, 2)[0];
    for (size_t g = 0; g < found.size(); ++g) {
      EXPECT_NEAR(found[g], PlainDistance(a, b, groups.chosen[g]), 1e-12);
    }
  }
}

TEST(ChooseGroups, LeavesOutGroupsOfKeptColumns) {
  EXPECT_EQ(ChooseGroups({false, true, false}, 2).chosen, (std::vector<Group>{{0, 1}, {1, 2}}));
  EXPECT_TRUE(ChooseGroups({true, true}, 3).chosen.empty());
}

TEST(ChooseGroups, SamplesEvenlyAndRepeatably) {
  const std::vector<bool> columns(60, true);
  const Groups groups = ChooseGroups(columns, 3, 10'000);
  EXPECT_EQ(groups.total, 34'220);
  EXPECT_EQ(std::set(groups.chosen.begin(), groups.chosen.end()).size(), 10'000);
  EXPECT_EQ(groups.chosen, ChooseGroups(columns, 3, 10'000).chosen);
  // 4,060 of the triples lie in the last 30 columns.
  const auto late = std::ranges::count_if(groups.chosen, [](const Group& g) { return g[0] >= 30; });
  EXPECT_NEAR(late / 10'000.0, 4'060.0 / 34'220, Tolerance(1, 10'000));
}

TEST(ChooseGroups, CountsWhatItDoesNotList) {
  std::vector<bool> columns(10'000);
  columns[7] = true;
  const Groups groups = ChooseGroups(columns, 3, 50);
  EXPECT_EQ(groups.total, 9'999 * 9'998 / 2);
  for (const Group& group : groups.chosen) EXPECT_EQ(std::ranges::count(group, 7), 1);
}

TEST(Yardsticks, ShufflingKeepsSharesAndResamplingKeepsRelations) {
  const std::string digits = std::string(5000, '0') + std::string(5000, '1');
  const CodedTable original = Digits({digits, digits, digits});
  const CodedTable shuffled = ColumnsShuffled(original, {true, true, false});
  EXPECT_EQ(CountValues(shuffled, 0), CountValues(original, 0));
  EXPECT_EQ(shuffled.columns[2], original.columns[2]);
  EXPECT_NEAR(Agreement(shuffled.columns[0], shuffled.columns[1]), 0.5, Tolerance(1, 5000));

  const CodedTable resampled = Resampled(original, 4000);
  EXPECT_EQ(resampled.rows(), 4000);
  EXPECT_EQ(resampled.columns[0], resampled.columns[1]);
  EXPECT_NEAR(CountValues(resampled, 0)[0] / 4000.0, 0.5, Tolerance(1, 4000));
}

}  // namespace
}  // namespace twofold
