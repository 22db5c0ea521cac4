#include "inspect/evaluate/risk.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "inspect/evaluate/figures.h"
#include "privacy/random/random.h"
#include "support/checks.h"
#include "tables.h"

namespace twofold {
namespace {

// Ten people, worked by hand. The quasi-identifiers are sex and town; illness is sensitive.
//
//   person      0  1  2  3  4  5  6  7  8  9
//   original    A  A  A  A  B  B  C  D  E  F      A = (0,0)  B = (0,1)  C = (1,0)
//   illness     0  0  1  2  1  1  0  2  0  0      D = (1,1)  E = (0,2)  F = (1,2)
//   release     A  A  A  D  B  B  C  B  F  F
//   illness     0  1  1  2  1  0  0  0  0  1
CodedTable Original() { return Digits({"0000001101", "0000110122", "0012110200"}); }
CodedTable Released() { return Digits({"0001001011", "0001110122", "0112100001"}); }
const Group kQuasi = {0, 1};
constexpr size_t kIllness = 2;

TEST(Risk, Anonymity) {
  const Anonymity before = MeasureAnonymity(Original(), kQuasi);
  EXPECT_EQ(before.k, 1);
  EXPECT_EQ(before.classes, 6);
  EXPECT_EQ(before.uniques, 4);                                // C, D, E, F.
  EXPECT_EQ(MeasureAnonymity(Released(), kQuasi).uniques, 2);  // C, D.

  const Anonymity by_sex = MeasureAnonymity(Original(), Group{0});  // Seven and three.
  EXPECT_EQ(by_sex.k, 3);
  EXPECT_EQ(by_sex.below_five, 3);
}

TEST(Risk, DiversityAndCloseness) {
  // The table's illnesses are (0.5, 0.3, 0.2), and D's are (0, 0, 1).
  const Diversity before = MeasureDiversity(Original(), kQuasi, kIllness, /*ordered=*/false);
  EXPECT_EQ(before.l, 1);
  EXPECT_EQ(before.homogeneous, 6);  // B, C, D, E, F.
  EXPECT_DOUBLE_EQ(before.t, 0.8);

  // By sex: (3, 3, 1) / 7 and (2, 0, 1) / 3.
  CodedTable table = Original();
  table.sizes[kIllness] = 3;
  const Diversity by_sex = MeasureDiversity(table, Group{0}, kIllness, /*ordered=*/false);
  EXPECT_EQ(by_sex.l, 2);
  EXPECT_EQ(by_sex.homogeneous, 0);
  EXPECT_NEAR(by_sex.t, 0.3, 1e-12);
  // In order, the second class carries 1/6 over the first step and 2/15 over the second.
  EXPECT_NEAR(MeasureDiversity(table, Group{0}, kIllness, /*ordered=*/true).t,
              (1.0 / 6 + 2.0 / 15) / 2, 1e-12);
}

TEST(Risk, UniquesAreMatched) {
  const Matches matches = MatchUniques(Original(), Released(), kQuasi);
  EXPECT_EQ(matches.correct, 1);  // Person 6.
  EXPECT_EQ(matches.wrong, 1);    // Person 7, whose D is person 3's row.
  EXPECT_EQ(matches.none, 1);     // Person 8.
  EXPECT_EQ(matches.several, 1);  // Person 9.
}

TEST(Risk, TheSensitiveValueIsGuessed) {
  const Guesses guesses = GuessSensitive(Original(), Released(), kQuasi, kIllness);
  EXPECT_DOUBLE_EQ(guesses.own_row, 0.6);  // People 0, 2, 3, 4, 6 and 8.
  // The other rows of the class hold, and so the chance of a right guess is:
  //   0: {1,1} 0    1: {0,1} 1/2   2: {0,1} 1/2   3: {0,1,1} 0   4: {0,0} 0
  //   5: {0,1} 1/2  7: {2} 1       9: {0} 1
  // People 6 and 8 have none, and in the rest of the table 0 and 1 tie: 1/2 each.
  EXPECT_DOUBLE_EQ(guesses.other_rows, 0.45);
}

double PlainGuess(const CodedTable& original, const CodedTable& released, size_t person) {
  for (const bool whole_table : {false, true}) {
    Histogram votes(10);
    for (size_t row = 0; row < released.rows(); ++row) {
      const bool in_class = released.columns[0][row] == original.columns[0][person];
      if (row != person && (whole_table || in_class)) ++votes[released.columns[1][row]];
    }
    const uint32_t most = std::ranges::max(votes);
    if (most == 0) continue;
    return votes[original.columns[1][person]] == most ? 1.0 / std::ranges::count(votes, most) : 0;
  }
  return 0;
}

TEST(Risk, GuessesMatchAPlainAttackerOnRandomTables) {
  RandomStream random(TestKey(1));
  for (size_t trial = 0; trial < 400; ++trial) {
    const size_t rows = 1 + trial % 25;
    const auto column = [&] {
      std::string digits(rows, '0');
      for (char& digit : digits) digit = static_cast<char>('0' + random.Below(3));
      return digits;
    };
    const CodedTable original = Digits({column(), column()});
    const CodedTable released = Digits({column(), column()});
    double expected = 0;
    for (size_t row = 0; row < rows; ++row) expected += PlainGuess(original, released, row) / rows;
    ASSERT_NEAR(GuessSensitive(original, released, Group{0}, 1).other_rows, expected, 1e-12);
  }
}

}  // namespace
}  // namespace twofold
