#include "boundary/protect/randomize.h"

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>
#include <set>

#include "privacy/mechanism/accounting.h"
#include "privacy/mechanism/bulk_draws.h"
#include "privacy/mechanism/sampler.h"
#include "support/plans.h"

namespace twofold {
namespace {

/// The probability of each report, a bit mask, from the definition and the channel's integers.
std::map<uint64_t, long double> Enumerate(const Channel& channel, Code truth) {
  std::map<uint64_t, long double> reports;
  std::array<long double, 2> sets = {0, 0};
  for (uint64_t set = 0; set < uint64_t{1} << channel.size; ++set) {
    if (std::popcount(set) != static_cast<int>(channel.width)) continue;
    reports[set] = 0;
    ++sets[set >> truth & 1];
  }
  for (auto& [set, probability] : reports) {
    const uint64_t hit = set >> truth & 1;
    const uint64_t weight = !channel.matrix.empty() ? channel.matrix[truth][std::countr_zero(set)]
                            : hit != 0              ? channel.threshold
                                                    : kCertain - channel.threshold;
    probability = weight / (channel.matrix.empty() ? sets[hit] : 1) / kCertain;
  }
  return reports;
}

long double WorstLogRatio(const Channel& channel) {
  long double worst = 0;
  for (uint32_t x = 0; x < channel.size; ++x) {
    const auto one = Enumerate(channel, x);
    for (uint32_t y = 0; y < channel.size; ++y) {
      for (const auto& [set, other] : Enumerate(channel, y)) {
        worst = std::max(worst, std::log(one.at(set) / other));
      }
    }
  }
  return worst;
}

TEST(Channel, NoLikelihoodRatioExceedsItsBudget) {
  for (const double epsilon : {0.01, 0.4, 1.0, 5.0, 20.0, 36.0, 1000.0}) {
    for (uint32_t size = 2; size <= 7; ++size) {
      for (uint32_t width = 1; width < size; ++width) {
        const Channel channel = Channel::Subset(size, width, Epsilon(epsilon));
        const long double worst = WorstLogRatio(channel);
        EXPECT_LE(worst, epsilon);
        EXPECT_NEAR(worst, channel.Loss(), 1e-12);
        EXPECT_GT(worst, std::min(epsilon, 20.0) * (1 - 1e-6)) << "budget is wasted";
      }
    }
  }
}

TEST(Channel, TheEnumerationCatchesAThresholdRoundedTheWrongWay) {
  Channel channel = Channel::Subset(5, 2, Epsilon(30));
  ++channel.threshold;
  EXPECT_GT(WorstLogRatio(channel), 30);
}

TEST(Channel, AnOwnMatrixSpendsItsWorstColumn) {
  const Channel channel = Channel::FromMatrix({{0.8, 0.2}, {0.3, 0.7}});
  EXPECT_LE(WorstLogRatio(channel), std::log(3.5L));
  EXPECT_NEAR(WorstLogRatio(channel), channel.Loss(), 1e-15);
  EXPECT_NEAR(channel.Loss(), std::log(3.5), 1e-9);
}

TEST(BulkReportsDrawn, ATieIsBrokenByTheLowBits) {
  std::vector<uint8_t> hits(32'000'000);
  RandomStream random(TestKey(1));
  // Only ties can hit, and a quarter of them do. Hitting always or never is off by 0.001 or more.
  DrawChances(kCertain / 1024, random, hits);
  ASSERT_LT(Tolerance(1, hits.size()), 0.0006);
  EXPECT_NEAR(std::ranges::count(hits, 1) / 32e6, 1.0 / 1024, Tolerance(1, hits.size()));
  EXPECT_EQ(std::ranges::max(hits), 1);
}

TEST(BulkReportsDrawn, RejectionRemovesTheBiasOfMultiplying) {
  // Without it, multiples of three would get half of the draws.
  constexpr uint16_t kBound = 3 << 14;
  std::vector<uint16_t> values(100'000);
  RandomStream random(TestKey(1));
  DrawBelow(kBound, random, values);
  EXPECT_NEAR(std::ranges::count_if(values, [](uint16_t v) { return v % 3 == 0; }) / 1e5, 1.0 / 3,
              Tolerance(1, 1e5));
  EXPECT_LT(std::ranges::max(values), kBound);
}

constexpr size_t kReportsDrawn = 200'000;

std::vector<Code> DrawSets(const Channel& channel, Code truth) {
  RandomStream random(TestKey(truth));
  std::vector<Code> sets(kReportsDrawn * channel.width);
  Sample(channel, std::vector<Code>(kReportsDrawn, truth), random, sets.data());
  for (auto set = sets.begin(); set != sets.end(); set += channel.width) {
    const auto end = set + channel.width;
    if (std::adjacent_find(set, end, std::greater_equal()) != end || end[-1] >= channel.size) {
      ADD_FAILURE() << "a report is not an ascending set of codes";
      break;
    }
  }
  return sets;
}

/// The largest gap between a whole report's frequency and its claimed probability.
double WorstGap(const Channel& actual, const Channel& claimed) {
  double worst = 0;
  for (uint32_t truth = 0; truth < actual.size; ++truth) {
    auto gaps = Enumerate(claimed, truth);
    const std::vector<Code> sets = DrawSets(actual, truth);
    for (size_t draw = 0; draw < kReportsDrawn; ++draw) {
      uint64_t set = 0;
      for (size_t i = 0; i < actual.width; ++i) set |= uint64_t{1} << sets[draw * actual.width + i];
      gaps[set] -= 1.0L / kReportsDrawn;
    }
    for (const auto& [set, gap] : gaps) worst = std::max(worst, std::abs(static_cast<double>(gap)));
  }
  return worst;
}

TEST(Sampler, FollowsItsChannel) {
  for (const Channel& channel :
       {Channel::Subset(2, 1, Epsilon(1)), Channel::Subset(5, 1, Epsilon(1)),
        Channel::Subset(4, 2, Epsilon(2)), Channel::Subset(6, 3, Epsilon(0.5)),
        Channel::Subset(5, 4, Epsilon(1)),
        Channel::FromMatrix({{0.6, 0.3, 0.1}, {0.2, 0.5, 0.3}, {0.1, 0.1, 0.8}})}) {
    EXPECT_LT(WorstGap(channel, channel), Tolerance(120, kReportsDrawn)) << channel.size;
  }
}

TEST(Sampler, TheCheckCatchesTenPercentOverspend) {
  EXPECT_GT(WorstGap(Channel::Subset(5, 1, Epsilon(1.1)), Channel::Subset(5, 1, Epsilon(1))),
            Tolerance(120, kReportsDrawn));
  EXPECT_GT(WorstGap(Channel::Subset(3, 2, Epsilon(1.1)), Channel::Subset(3, 2, Epsilon(1))),
            Tolerance(120, kReportsDrawn));
}

/// For domains too large to enumerate: the same for how often each value is in the set.
double WorstInclusionGap(const Channel& actual, const Channel& claimed, Code truth) {
  std::vector<double> gaps(actual.size, claimed.stray());
  gaps[truth] = claimed.hit();
  for (const Code code : DrawSets(actual, truth)) gaps[code] -= 1.0 / kReportsDrawn;
  return std::max(std::ranges::max(gaps), -std::ranges::min(gaps));
}

TEST(Sampler, IncludesEachValueAsOftenAsItShouldAtEveryWordBoundary) {
  for (const uint32_t size : {16, 17, 32, 33, 63, 64, 65, 130}) {
    const Channel channel = Channel::BestSubset(size, Epsilon(1));
    for (const Code truth : {0U, size / 2, size - 1}) {
      EXPECT_LT(WorstInclusionGap(channel, channel, truth), Tolerance(2000, kReportsDrawn)) << size;
    }
    const Channel broken = Channel::Subset(size, channel.width, Epsilon(1.1));
    EXPECT_GT(WorstInclusionGap(broken, channel, 0), Tolerance(2000, kReportsDrawn)) << size;
  }
}

std::vector<Budget> ManyBudgets() {
  std::vector<Budget> budgets;
  for (const Method method :
       {Method::kJoint, Method::kSecondary, Method::kInvariant, Method::kUniform}) {
    for (const double epsilon : {0.01, 0.3, 1.0, 2.5, 4.0, 8.0, 13.0, 40.0, 1000.0}) {
      budgets.push_back({.epsilon = epsilon, .method = method});
      budgets.push_back({.column_epsilon = epsilon, .method = method});
    }
  }
  return budgets;
}

TEST(Randomize, NobodyIsAskedMoreThanThePlanStates) {
  for (const Schema& schema :
       {SchemaOfSizes({3}), SchemaOfSizes({2, 2}), SchemaOfSizes({2, 3, 1, 4, 5, 2}),
        SchemaOfSizes({2, 2, 2, 2, 2, 3}), SchemaOfSizes({700, 2, 9, 30})}) {
    const CodeBatch people = RelatedPeople(schema, 200, 0.5, 1);
    for (const Budget& budget : ManyBudgets()) {
      const Plan plan = MakePlan(schema, budget);
      EXPECT_LE(plan.epsilon, budget.epsilon.value_or(budget.column_epsilon.value_or(0) *
                                                      static_cast<double>(schema.columns.size())));
      RandomStream random(TestKey(2));
      const Reports reports = Randomize(RawBatch(people), plan, random);
      std::vector<long double> spent(people.rows);
      std::set<std::pair<uint32_t, size_t>> asked;
      for (size_t q = 0; q < plan.questions.size(); ++q) {
        for (const uint32_t row : reports.answers[q].rows) {
          spent[row] += plan.questions[q].channel.Loss();
          if (plan.questions[q].estimate_only) continue;
          for (const size_t c : plan.questions[q].columns)
            ASSERT_TRUE(asked.emplace(row, c).second);
        }
      }
      EXPECT_LE(std::ranges::max(spent), plan.epsilon);
      EXPECT_GT(std::ranges::min(spent), 0);
    }
  }
}

TEST(Randomize, WhoIsAskedWhatDoesNotDependOnTheData) {
  const Schema schema = SchemaOfSizes({2, 3, 4, 5, 6});
  for (const double epsilon : {1.0, 12.0}) {
    const Plan plan = MakePlan(schema, {.epsilon = epsilon});
    RandomStream first_bits(TestKey(1));
    RandomStream same_bits(TestKey(1));
    const Reports one =
        Randomize(RawBatch(RelatedPeople(schema, kReportsDrawn, 1, 2)), plan, first_bits);
    const Reports other =
        Randomize(RawBatch(RelatedPeople(schema, kReportsDrawn, 0, 3)), plan, same_bits);
    EXPECT_EQ(one.folds, other.folds);
    const std::vector<double> rates = AskingRates(plan);
    for (size_t q = 0; q < rates.size(); ++q) {
      EXPECT_EQ(one.answers[q].rows, other.answers[q].rows);
      EXPECT_NEAR(one.answers[q].rows.size() / double{kReportsDrawn}, rates[q],
                  Tolerance(40, kReportsDrawn));
    }
  }
}

TEST(RandomizeById, AChangedValueMeetsFreshNoiseAndTheOthersRepeat) {
  constexpr size_t kPeople = 20'000;
  const Plan plan = MakePlan(SchemaOfSizes({2, 2}), {.column_epsilon = 1});
  TextColumn ids;
  for (size_t row = 0; row < kPeople; ++row) ids.Add(std::to_string(row));
  const auto wave = [&](Code second) {
    const CodeBatch people{kPeople, {std::vector<Code>(kPeople), std::vector(kPeople, second)}};
    return RandomizeById(RawBatch(people), plan, TestKey(1), ids);
  };
  const Reports before = wave(0);
  const Reports after = wave(1);
  EXPECT_EQ(before.answers[0].codes, after.answers[0].codes);
  // With the same bits, both reports would be true or both false, and so never equal.
  double equal = 0;
  for (size_t i = 0; i < kPeople; ++i)
    equal += before.answers[1].codes[i] == after.answers[1].codes[i];
  const double hit = plan.questions[1].channel.hit();
  EXPECT_NEAR(equal / kPeople, 2 * hit * (1 - hit), Tolerance(1, kPeople));
}

}  // namespace
}  // namespace twofold
