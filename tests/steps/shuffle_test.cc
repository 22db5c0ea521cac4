#include "steps/reports/shuffle.h"

#include <map>

#include "boundary/protect/randomize.h"
#include "support/plans.h"

namespace twofold {
namespace {

/// People with a report, who keep their number and a cell of `padding` bytes.
Sealed NumberedPeople(size_t count, size_t padding, size_t batch_rows, uint64_t seed) {
  Schema schema = SchemaOfSizes({3, 5, 2, 0, 0});
  schema.columns[3].role = schema.columns[4].role = Role::kKeep;
  static const auto plan = SharedPlan(schema, {.epsilon = 1});
  RandomStream random(TestKey(0));
  Reports reports =
      Randomize(RawBatch(RelatedPeople(SchemaOfSizes({3, 5, 2}), count, 0.5, 1)), *plan, random);
  reports.kept.resize(5);
  for (size_t row = 0; row < count; ++row) {
    reports.kept[3].Add(std::to_string(row));
    reports.kept[4].Add(std::string(padding, 'x'));
  }
  Sealed sealed(plan, batch_rows);
  sealed.key = TestKey(seed);
  sealed.reports->Add(reports);
  sealed.reports->Finish();
  return sealed;
}

/// Each person's number, fold, question and set.
using Described = std::vector<std::vector<int>>;
Described Describe(const Sealed& sealed) {
  Described people;
  Reports reports;
  for (size_t batch = 0; batch < sealed.reports->batches(); ++batch) {
    sealed.reports->Read(batch, reports);
    const size_t first = people.size();
    for (size_t row = 0; row < reports.rows(); ++row)
      people.push_back({std::stoi(std::string(reports.kept[3][row])), reports.folds[row]});
    for (size_t q = 0; q < reports.answers.size(); ++q) {
      const auto& [rows, codes] = reports.answers[q];
      for (size_t i = 0; i < codes.size(); ++i) {
        std::vector<int>& person = people[first + rows[i * rows.size() / codes.size()]];
        person.insert(person.end(), {static_cast<int>(q), codes[i]});
      }
    }
  }
  return people;
}

Described AfterShuffle(Sealed sealed, size_t threads) {
  Monitor silent;
  ShufflePeople(sealed, threads, silent);
  return Describe(sealed);
}

TEST(ShufflePeople, GivesEveryOrderEqually) {
  constexpr size_t kDraws = 3000;
  std::map<Described, double> shares;
  for (size_t seed = 0; seed < kDraws; ++seed)
    shares[AfterShuffle(NumberedPeople(3, 0, 2, seed), 1)] += 1.0 / kDraws;
  ASSERT_EQ(shares.size(), 6);
  for (const auto& [order, share] : shares) EXPECT_NEAR(share, 1.0 / 6, Tolerance(6, kDraws));
}

TEST(ShufflePeople, KeepsEverybodyWholeAndDependsOnNeitherBatchesNorSpooling) {
  constexpr size_t kShuffled = 70'000;
  Described order = AfterShuffle(NumberedPeople(kShuffled, 0, 1000, 1), 1);
  EXPECT_EQ(order, AfterShuffle(NumberedPeople(kShuffled, 255, 777, 1), 2));
  // In a uniform order, disjoint pairs of neighbours ascend independently, half of the time.
  double ascents = 0;
  for (size_t i = 0; i < kShuffled; i += 2) ascents += order[i] < order[i + 1] ? 1 : 0;
  EXPECT_NEAR(2 * ascents / kShuffled, 0.5, Tolerance(1, kShuffled / 2.0));
  std::ranges::sort(order);
  EXPECT_EQ(order, Describe(NumberedPeople(kShuffled, 0, 1000, 1)));
}

}  // namespace
}  // namespace twofold
