#include <algorithm>

#include "boundary/protect/randomize.h"
#include "steps/tally/counter.h"
#include "steps/tally/estimate.h"
#include "support/plans.h"

namespace twofold {
namespace {

Reports ReportsOf(const CodeBatch& people, const Plan& plan, uint64_t seed) {
  RandomStream random(TestKey(seed));
  Reports reports = Randomize(RawBatch(people), plan, random);
  reports.kept_codes = people;
  return reports;
}

/// The codes that a source gives one person.
std::vector<Code> CodesOf(const Plan& plan, const Reports& reports, size_t source, uint32_t row) {
  if (source >= plan.questions.size()) {
    return {reports.kept_codes.columns[source - plan.questions.size()][row]};
  }
  const Answers& answers = reports.answers[source];
  const auto [first, last] = std::ranges::equal_range(answers.rows, row);
  const auto width = static_cast<ptrdiff_t>(WidthOf(plan, source));
  return {answers.codes.begin() + (first - answers.rows.begin()) * width,
          answers.codes.begin() + (last - answers.rows.begin()) * width};
}

Tally CountPlainly(const std::shared_ptr<const Plan>& plan, const Reports& reports) {
  Tally tally = EmptyTally(plan);
  for (uint32_t row = 0; row < reports.rows(); ++row) {
    Counts& counts = tally.folds[reports.folds[row]];
    ++counts.rows;
    for (size_t source = 0; source < counts.codes.size(); ++source) {
      if (counts.codes[source].empty()) continue;
      for (const Code code : CodesOf(*plan, reports, source, row)) ++counts.codes[source][code];
    }
  }
  for (size_t x = 0; x < tally.crossings.size(); ++x) {
    const auto [first, second] = tally.crossings[x];
    const std::vector<Code> first_values = ValuesOfCodes(*plan, first);
    const std::vector<Code> second_values = ValuesOfCodes(*plan, second);
    const size_t width = plan->schema.columns[second.column].size();
    for (uint32_t row = 0; row < reports.rows(); ++row) {
      std::vector<uint64_t>& together = tally.folds[reports.folds[row]].together[x];
      for (const Code a : CodesOf(*plan, reports, first.source, row)) {
        for (const Code b : CodesOf(*plan, reports, second.source, row)) {
          ++together[first_values[a] * width + second_values[b]];
        }
      }
    }
  }
  return tally;
}

const std::vector<Budget> kBudgets = {{.column_epsilon = 1},
                                      {.column_epsilon = 6},
                                      {.epsilon = 2},
                                      {.epsilon = 12},
                                      {.column_epsilon = 2, .method = Method::kSecondary}};

TEST(Counter, AgreesWithCountingOneByOne) {
  for (const size_t large : {6, 70}) {
    Schema schema = SchemaOfSizes({2, 7, large, 3, 12, 4, 40});
    schema.columns[5].role = schema.columns[6].role = Role::kKeep;
    for (const Budget& budget : kBudgets) {
      const auto plan = SharedPlan(schema, budget);
      const Reports many = ReportsOf(RelatedPeople(schema, 4500, 0.5, 1), *plan, 2);
      const Reports few = ReportsOf(RelatedPeople(schema, 3, 0.5, 3), *plan, 4);
      Counter counter(EmptyTally(plan));
      counter.Add(many);
      counter.Add(few);
      Tally expected = CountPlainly(plan, few);
      expected += CountPlainly(plan, many);
      ASSERT_FALSE(expected.crossings.empty());
      for (size_t fold = 0; fold < 2; ++fold) {
        EXPECT_EQ(counter.tally().folds[fold].rows, expected.folds[fold].rows);
        EXPECT_EQ(counter.tally().folds[fold].codes, expected.folds[fold].codes);
        EXPECT_EQ(counter.tally().folds[fold].together, expected.folds[fold].together);
      }
    }
  }
}

/// The largest error of the mean estimate of a column and a pair, in its own standard errors.
double WorstBias(const Budget& actual, const Budget& claimed) {
  constexpr size_t kRuns = 100;
  const Schema schema = SchemaOfSizes({3, 7, 2, 4});
  const CodeBatch people = RelatedPeople(schema, 4000, 0.7, 1);
  std::vector<double> truth = JointShares(schema, people, 0, 1);
  const std::vector<double> alone = JointShares(schema, people, 2, 2);
  truth.insert(truth.end(), {alone[0], alone[3]});
  const auto used = SharedPlan(schema, actual);
  const auto believed = SharedPlan(schema, claimed);
  std::vector<double> errors(truth.size());
  std::vector<double> variances(truth.size());
  for (size_t run = 0; run < kRuns; ++run) {
    Counter counter(EmptyTally(believed));
    counter.Add(ReportsOf(people, *used, run + 2));
    Shares shares = EstimatePair(counter.tally(), 0, 1);
    std::ranges::copy(EstimateColumns(*believed, counter.tally().Total())[2],
                      std::back_inserter(shares));
    for (size_t i = 0; i < truth.size(); ++i) {
      errors[i] += shares.at(i).value - truth[i];
      variances[i] += shares[i].VarianceAt(truth[i]);
    }
  }
  double worst = 0;
  for (size_t i = 0; i < truth.size(); ++i) {
    worst = std::max(worst, std::abs(errors[i]) / std::sqrt(variances[i]));
  }
  return worst;
}

// Each error sums thousands of bounded terms. Of 115 normal errors, one exceeds 7 standard errors
// for fewer than one seed in 10^9.
constexpr double kStandardErrors = 7;

TEST(Estimates, AreUnbiased) {
  for (const Budget& budget : kBudgets) EXPECT_LT(WorstBias(budget, budget), kStandardErrors);
}

TEST(Estimates, TheCheckCatchesAWrongChannel) {
  EXPECT_GT(WorstBias({.column_epsilon = 2.2}, {.column_epsilon = 2}), kStandardErrors);
}

}  // namespace
}  // namespace twofold
