#include <map>
#include <set>

#include "boundary/protect/randomize.h"
#include "privacy/mechanism/accounting.h"
#include "steps/fit/fitted_model.h"
#include "steps/fit/mixture_loss.h"
#include "steps/reports/report_store.h"
#include "steps/tally/counter.h"
#include "steps/tally/estimate.h"
#include "support/plans.h"

namespace twofold {
namespace {

Budget Grouped(double epsilon, size_t most = kAutoColumns) {
  return {.epsilon = epsilon, .question_columns = most};
}

Tally TallyOfPeople(const std::shared_ptr<const Plan>& plan, const CodeBatch& people) {
  RandomStream random(TestKey(7));
  Reports reports = Randomize(RawBatch(people), *plan, random);
  reports.kept_codes = people;
  Counter counter(EmptyTally(plan));
  counter.Add(reports);
  return counter.tally();
}

TEST(Groups, FitTheRoomAndCoverEveryPair) {
  const Schema schema = SchemaOfSizes({2, 5, 3, 2, 7, 4, 2, 3, 900});
  for (const double epsilon : {5.0, 8.0, 20.0, 100.0}) {
    for (const size_t most : {size_t{3}, kAutoColumns}) {
      const Plan plan = MakePlan(schema, Grouped(epsilon, most));
      EXPECT_EQ(plan.format(), 2);
      EXPECT_GT(PersonLoss(plan), 0.999 * epsilon);
      EXPECT_LE(PersonLoss(plan), epsilon);
      std::set<std::pair<size_t, size_t>> pairs;
      for (const Question& question : plan.questions) {
        EXPECT_LE(question.columns.size(), most);
        if (question.columns.size() > 2) {
          EXPECT_EQ(question.channel.width, 1U);
        }
        for (const size_t a : question.columns) {
          for (const size_t b : question.columns) pairs.emplace(a, b);
        }
      }
      EXPECT_GE(pairs.size(), 8U * 8 + 1);
    }
  }
}

TEST(Groups, AreLeftOutWhereTheBudgetOrTheCallerWantsPairs) {
  const Schema schema = SchemaOfSizes({2, 5, 3, 2});
  EXPECT_EQ(MakePlan(schema, Grouped(2)).id, MakePlan(schema, {.epsilon = 2}).id);
  EXPECT_FALSE(MakePlan(schema, Grouped(8, 2)).grouped());
  EXPECT_TRUE(MakePlan(schema, {.epsilon = 8}).grouped());
  for (const double epsilon : {1.0, 3.0, 8.0}) {
    for (const Question& question : MakePlan(schema, Grouped(epsilon, 1)).questions)
      EXPECT_EQ(question.columns.size(), 1U);
  }
}

TEST(Groups, AQuarterOfThePeopleAreAskedAboutFocus) {
  Schema schema = SchemaOfSizes({4, 4, 4, 4, 4});
  schema.focus = {{"c4", "c0", "c2"}};
  for (const size_t most : {size_t{2}, kAutoColumns}) {
    const Plan plan = MakePlan(schema, Grouped(3, most));
    const std::vector<double> rates = AskingRates(plan);
    const size_t added = most == 2 ? 3 : 1;
    for (size_t q = rates.size() - added; q < rates.size(); ++q) {
      EXPECT_NEAR(rates[q], 0.25 / added, 1e-4);
      EXPECT_TRUE(std::ranges::includes(std::vector<size_t>{0, 2, 4}, plan.questions[q].columns));
      EXPECT_EQ(plan.questions[q].columns.size(), most == 2 ? 2U : 3U);
    }
    EXPECT_LE(PersonLoss(plan), 3);
  }
}

/// The probability of a one-code report, from the threshold alone.
double ChanceOfReport(const Channel& channel, size_t truth, size_t code) {
  const double hit = std::ldexp(static_cast<double>(channel.threshold), -53);
  return truth == code ? hit : (1 - hit) / (channel.size - 1);
}

TEST(Groups, SpendTheirEpsilonByEnumeration) {
  const Plan plan = MakePlan(SchemaOfSizes({2, 3, 2, 2}), Grouped(3.3));
  ASSERT_TRUE(plan.grouped());
  const auto truth_of = [&](size_t person, const Question& question) {
    const std::array row = {person % 2, person / 2 % 3, person / 6 % 2, person / 12};
    size_t code = 0;
    for (const size_t c : question.columns) code = code * plan.schema.columns[c].size() + row[c];
    return code;
  };
  double worst = 0;
  for (const Form& form : plan.forms) {
    ASSERT_EQ(form.questions.size(), 1U);
    const Question& question = plan.questions[form.questions[0]];
    for (size_t two = 0; two < size_t{24} * 24; ++two) {
      for (size_t code = 0; code < question.channel.size; ++code) {
        worst = std::max(worst,
                         ChanceOfReport(question.channel, truth_of(two % 24, question), code) /
                             ChanceOfReport(question.channel, truth_of(two / 24, question), code));
      }
    }
  }
  EXPECT_NEAR(std::log(worst), 3.3, 1e-9);
  EXPECT_LE(std::log(worst), plan.epsilon);
}

TEST(Groups, TheLossIsTheLikelihoodThatBruteForceGivesAndHasItsGradient) {
  const auto plan = SharedPlan(SchemaOfSizes({2, 3, 2, 2}), Grouped(4.5));
  ASSERT_EQ(plan->questions.size(), 1U);
  const Tally tally = TallyOfPeople(plan, RelatedPeople(plan->schema, 40, 0.7, 1));
  std::vector<PosteriorShares> shares;
  for (const Shares& column : EstimateColumns(tally))
    shares.push_back(ShrinkShares(column, plan->schema.columns[shares.size()], 40));
  const Moments moments = MeasureMoments(tally, shares).all;
  constexpr size_t kFitted = 8;
  MixtureLoss loss(moments, kFitted);
  std::vector<double> point = loss.Origin();
  RandomStream random(TestKey(2));
  for (double& x : point) x += 2 * random.Uniform() - 1;
  const double error = loss.TableError(point);

  const MixtureLoss::State& state = loss.state();
  double log_likelihood = 0;
  for (size_t code = 0; code < 24; ++code) {
    double chance = 0;
    for (size_t truth = 0; truth < 24; ++truth) {
      for (size_t z = 0; z < kFitted; ++z) {
        double mass = state.class_shares[z];
        for (const size_t v : {truth / 12, 2 + truth / 4 % 3, 5 + truth / 2 % 2, 7 + truth % 2})
          mass *= state.by_class[v * kFitted + z];
        chance += mass * ChanceOfReport(plan->questions[0].channel, truth, code);
      }
    }
    log_likelihood += static_cast<double>(tally.Total().codes[0][code]) * std::log(chance);
  }
  EXPECT_NEAR(error, -log_likelihood, 1e-9);

  std::vector<double> gradient(point.size());
  std::vector<double> unused(point.size());
  (void)loss.Evaluate(point, 1, gradient);
  for (size_t i = 0; i < point.size(); ++i) {
    std::vector<double> moved = point;
    moved[i] += 1e-5;
    const double above = loss.Evaluate(moved, 1, unused);
    moved[i] -= 2e-5;
    EXPECT_NEAR((above - loss.Evaluate(moved, 1, unused)) / 2e-5, gradient[i], 1e-6) << i;
  }
}

TEST(Groups, GiveUnbiasedPairsWithHonestErrors) {
  Schema schema = SchemaOfSizes({3, 2, 4, 2, 3, 3});
  schema.columns[5].role = Role::kKeep;
  const auto plan = SharedPlan(schema, Grouped(4.5));
  ASSERT_TRUE(plan->grouped());
  const CodeBatch people = RelatedPeople(schema, 100'000, 0.6, 3);
  const Tally tally = TallyOfPeople(plan, people);
  for (const auto& [a, b] : {std::pair{0, 2}, {4, 1}, {2, 5}}) {
    const Shares estimates = EstimatePair(tally, a, b);
    const std::vector<double> truth = JointShares(schema, people, a, b);
    ASSERT_EQ(estimates.size(), truth.size());
    for (size_t i = 0; i < truth.size(); ++i) {
      EXPECT_NEAR(estimates[i].value, truth[i], 6 * estimates[i].StandardError());
      EXPECT_LT(estimates[i].StandardError(), 0.005);
    }
  }
}

TEST(Fit, LeavesOutAKeptColumnThatShowsNoRelation) {
  Schema schema = SchemaOfSizes({4, 4, 4, 4, 4});
  for (const size_t c : {2, 3, 4}) schema.columns[c].role = Role::kKeep;
  CodeBatch people = RelatedPeople(schema, 20'000, 0.6, 4);
  // These two are related to each other, and to nothing else.
  const CodeBatch others = RelatedPeople(schema, people.rows, 0.9, 5);
  for (const size_t c : {3, 4}) people.columns[c] = others.columns[c];
  const FittedModel model = Fit(TallyOfPeople(SharedPlan(schema, {.epsilon = 4}), people));
  const auto tells = [&](size_t c) {
    return model.columns[c].by_class[0] != model.columns[c].by_class[1];
  };
  EXPECT_TRUE(tells(2));
  EXPECT_FALSE(tells(3) || tells(4));
}

TEST(Fit, HasMoreClassesForMoreSignal) {
  const auto plan = SharedPlan(SchemaOfSizes({3, 3, 3}), Grouped(6));
  Tally tally = TallyOfPeople(plan, RelatedPeople(plan->schema, 300, 0.6, 6));
  EXPECT_EQ(Fit(tally).classes(), 4U * 16);
  while (tally.rows() < 10'000'000) tally += Tally(tally);
  EXPECT_EQ(Fit(tally).classes(), 128U);
}

TEST(ReportStore, GivesBackWideSetsAndWarnsOfThem) {
  const auto plan = SharedPlan(SchemaOfSizes({10'000, 130, 5}), {.column_epsilon = 1});
  RandomStream random(TestKey(8));
  Reports reports = Randomize(RawBatch(RelatedPeople(plan->schema, 20, 0.5, 8)), *plan, random);
  reports.kept.resize(3);
  ReportStore store(plan, 20);
  store.Add(reports);
  store.Finish();
  Reports read;
  store.Read(0, read);
  for (size_t q = 0; q < 3; ++q) EXPECT_EQ(read.answers[q].codes, reports.answers[q].codes);

  struct : Monitor {
    void Warn(std::string_view message) override { heard += message; }
    std::string heard;
  } monitor;
  WarnOfLargeStore(*SharedPlan(plan->schema, {.epsilon = 8}), monitor);
  EXPECT_EQ(monitor.heard, "");
  WarnOfLargeStore(*plan, monitor);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "1.3 GB for each million rows", monitor.heard);
}

}  // namespace
}  // namespace twofold
