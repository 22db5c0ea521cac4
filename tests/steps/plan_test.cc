#include <set>

#include "base/json.h"
#include "privacy/mechanism/accounting.h"
#include "steps/plan/plan_io.h"
#include "support/plans.h"

namespace twofold {
namespace {

TEST(Plan, SpendsTheBudgetAsItsMethodSays) {
  const Schema schema = SchemaOfSizes({2, 5, 1, 9});
  const Plan secondary =
      MakePlan(schema, {.epsilon = 3, .method = Method::kSecondary, .split = 0.25});
  ASSERT_EQ(secondary.questions.size(), 6);
  EXPECT_NEAR(secondary.questions[0].channel.Loss(), 0.25, 1e-9);
  EXPECT_NEAR(secondary.questions[1].channel.Loss(), 0.75, 1e-9);
  EXPECT_EQ(secondary.epsilon, 3);

  const Plan joint = MakePlan(schema, {.column_epsilon = 2});
  EXPECT_EQ(joint.epsilon, 6) << "a column with one value spends nothing";
  EXPECT_NEAR(ColumnLosses(joint, {})[1], 2, 1e-9);
  EXPECT_EQ(ColumnLosses(joint, {})[2], 0);
}

TEST(Plan, AsksMoreAsTheBudgetGrowsUntilEverybodyAnswersEverything) {
  for (const size_t columns : {6, 7, 40}) {
    const Schema schema = SchemaOfSizes(std::vector<size_t>(columns, 4));
    std::vector<double> cells;
    for (const double epsilon : {1.0, 4.0, 16.0, 1000.0}) {
      const Plan plan = MakePlan(schema, {.epsilon = epsilon});
      const std::vector<double> rates = AskingRates(plan);
      cells.push_back(0);
      for (size_t q = 0; q < rates.size(); ++q)
        cells.back() += rates[q] * plan.questions[q].columns.size();
    }
    EXPECT_NEAR(cells[0], 1.5, 1e-2);
    EXPECT_NEAR(cells[1], 2, 1e-9);
    EXPECT_GT(cells[2], 3);
    EXPECT_NEAR(cells[3], columns, 1e-9);
  }
}

TEST(Plan, SeveralPairsForEachPersonCoverEveryPairOnce) {
  for (const size_t columns : {8, 9}) {
    const Plan plan = MakePlan(SchemaOfSizes(std::vector<size_t>(columns, 3)),
                               {.epsilon = 10, .question_columns = 2});
    ASSERT_GT(plan.forms[0].ask, 1);
    std::set<std::vector<size_t>> pairs;
    for (const Question& question : plan.questions) {
      ASSERT_EQ(question.columns.size(), 2);
      EXPECT_TRUE(pairs.insert(question.columns).second);
    }
    EXPECT_EQ(pairs.size(), columns * (columns - 1) / 2);
    EXPECT_EQ(PlanFromJson(PlanToJson(plan), "plan").id, plan.id);
  }
}

TEST(Plan, AWeakenedThresholdIsRefusedEvenUnderAMatchingId) {
  Plan plan = MakePlan(SchemaOfSizes({3, 4}), {.column_epsilon = 1});
  EXPECT_EQ(PlanToJson(PlanFromJson(PlanToJson(plan), "plan")), PlanToJson(plan));
  plan.questions[0].channel.threshold += kCertain / 1'000'000;
  plan.id = PlanId(plan);
  ErrorOf(ErrorKind::kInput, [&] { (void)PlanFromJson(PlanToJson(plan), "plan"); });
  EXPECT_GT(PersonLoss(PlanFromJson(PlanToJson(plan), "plan", Claims::kAudit)), plan.epsilon);
}

}  // namespace
}  // namespace twofold
