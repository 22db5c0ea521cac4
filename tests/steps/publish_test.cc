#include "boundary/protect/randomize.h"
#include "inspect/experiment/release_codes.h"
#include "steps/publish/learn.h"
#include "steps/restore/restorer.h"
#include "support/plans.h"

namespace twofold {
namespace {

double PairError(const Schema& schema, const CodeBatch& one, const CodeBatch& other) {
  const std::vector<double> first = JointShares(schema, one, 0, 1);
  const std::vector<double> second = JointShares(schema, other, 0, 1);
  double distance = 0;
  for (size_t i = 0; i < first.size(); ++i) distance += std::abs(first[i] - second[i]) / 2;
  return distance;
}

TEST(ReleaseCodes, JointKeepsARelationThatThePerColumnMethodsLose) {
  const Schema schema = SchemaOfSizes({4, 4, 2, 3});
  const CodeBatch people = RelatedPeople(schema, 40'000, 0.8, 1);
  const auto error = [&](const Budget& budget) {
    Monitor silent;
    return PairError(schema, people,
                     ReleaseCodes(people, SharedPlan(schema, budget), TestKey(2), silent));
  };
  // Independent columns are 0.42 away. The unbiased estimates alone are about 0.04 and 0.02 away.
  EXPECT_GT(error({.column_epsilon = 1, .method = Method::kInvariant}), 0.3);
  EXPECT_LT(error({.column_epsilon = 1}), 0.1);
  EXPECT_LT(error({.epsilon = 4}), 0.05);
}

TEST(Learn, GivesTheReleaseTheEstimatedSharesOnAnyNumberOfThreads) {
  const Schema schema = SchemaOfSizes({5, 9, 2, 3});
  const auto plan = SharedPlan(schema, {.column_epsilon = 2});
  RandomStream random(TestKey(1));
  const std::vector reports = {
      Randomize(RawBatch(RelatedPeople(schema, 9000, 0.8, 2)), *plan, random)};
  const Sealed sealed(plan, 9000);
  ReportStore& store = *sealed.reports;
  store.Add(reports[0]);
  store.Finish();
  Monitor monitor;
  const Tally tally = TallyOf(sealed, false, 2, monitor);
  const FittedModel model = Learn(tally, store, TestKey(3), 2, monitor);
  const FittedModel alone = Learn(tally, store, TestKey(3), 1, monitor);
  const CodeBatch released = Restorer(model).Restore(reports[0], random);
  for (size_t c = 0; c < schema.columns.size(); ++c) {
    EXPECT_EQ(model.columns[c].by_class, alone.columns[c].by_class);
    EXPECT_EQ(model.regressions[c].terms.at(0).effects, alone.regressions[c].terms.at(0).effects);
    for (size_t v = 0; v < schema.columns[c].size(); ++v) {
      // The fit stops within a fifth of the noise of independent draws, and balanced ones add less.
      const double share = model.columns[c].shares[v];
      EXPECT_NEAR(std::ranges::count(released.columns[c], v) / 9000.0, share,
                  std::sqrt(share * (1 - share) / 9000));
    }
  }
}

TEST(ReportStore, ItsSampleFavoursNoPlace) {
  constexpr size_t kBatches = 200;
  constexpr size_t kRuns = 20'000;
  const auto plan = SharedPlan(SchemaOfSizes({2}), {.epsilon = 1});
  ReportStore store(plan, 3);
  RandomStream random(TestKey(1));
  for (size_t batch = 0; batch < kBatches; ++batch) {
    store.Add(Randomize(RawBatch(RelatedPeople(plan->schema, 3, 0, 1)), *plan, random));
  }
  store.Finish();
  std::vector<double> taken(3 * kBatches);
  for (size_t run = 0; run < kRuns; ++run) {
    const auto sample = store.SampleRows(taken.size() / 4, TestKey(run));
    for (size_t batch = 0; batch < kBatches; ++batch) {
      for (const uint32_t row : sample[batch]) taken.at(3 * batch + row) += 1.0 / kRuns;
    }
  }
  for (const double share : taken) EXPECT_NEAR(share, 0.25, Tolerance(taken.size(), kRuns));
}

TEST(ReportStore, GivesBackWhatItWasGiven) {
  Schema schema = SchemaOfSizes({300, 2, 5, 0});
  schema.columns[3].role = Role::kKeep;
  for (const Budget& budget : {Budget{.epsilon = 1}, Budget{.column_epsilon = 1}}) {
    for (const size_t longest : {1, 256, 257, 70'000}) {
      const auto plan = SharedPlan(schema, budget);
      RandomStream random(TestKey(longest));
      CodeBatch people = RelatedPeople(SchemaOfSizes({300, 2, 5}), 50, 0.5, 1);
      Reports given = Randomize(RawBatch(people), *plan, random);
      given.kept.resize(4);
      for (size_t row = 0; row < 50; ++row) {
        given.kept[3].Add(
            std::string(row % 7 == 0 ? longest - 1 : random.Below(longest), 'a' + row % 26));
      }
      ReportStore store(plan, 50);
      store.Add(given);
      store.Finish();
      Reports taken;
      store.Read(0, taken);
      EXPECT_EQ(taken.folds, given.folds);
      for (size_t q = 0; q < given.answers.size(); ++q) {
        EXPECT_EQ(taken.answers[q].rows, given.answers[q].rows);
        EXPECT_EQ(taken.answers[q].codes, given.answers[q].codes);
      }
      EXPECT_EQ(taken.kept[3].ends(), given.kept[3].ends());
      EXPECT_EQ(taken.kept[3].bytes().view(), given.kept[3].bytes().view());
    }
  }
}

}  // namespace
}  // namespace twofold
