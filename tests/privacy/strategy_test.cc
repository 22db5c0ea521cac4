#include "privacy/mechanism/strategy.h"

#include "boundary/protect/exact_counts.h"
#include "privacy/mechanism/accounting.h"
#include "support/plans.h"

namespace twofold {
namespace {

/// Two to four small columns. Some are numbers, and there may be a kept one, a weight and a focus.
Schema SmallSchema(RandomStream& random) {
  std::vector<size_t> sizes(2 + random.Below(3));
  for (size_t& size : sizes) size = 2 + random.Below(3);
  Schema schema = SchemaOfSizes(sizes);
  for (Column& column : schema.columns) {
    if (random.Below(3) > 0) continue;
    column.type = ColumnType::kInteger;
    for (size_t edge = 0; edge <= column.values.size(); ++edge) column.bins.push_back(edge);
    column.values.clear();
  }
  if (random.Below(3) == 0) schema.columns[1].role = Role::kKeep;
  schema.columns[0].weight = random.Below(3) == 0;
  if (random.Below(3) == 0) schema.focus.push_back({"c0", "c1"});
  if (random.Below(3) == 0 && sizes.size() > 2) schema.focus.push_back({"c0", "c1", "c2"});
  return schema;
}

/// For every two rows with the same kept cells: the columns in which they differ, and their ρ.
template <typename Visit>
void ForAllNeighbours(const Plan& plan, const Strategy& strategy, Visit visit) {
  const std::vector<Column>& columns = plan.schema.columns;
  std::vector<CodeBatch> rows = {{1, {}}};
  for (const Column& column : columns) {
    for (const CodeBatch& before : std::exchange(rows, {})) {
      for (size_t v = 0; v < column.size(); ++v)
        rows.emplace_back(before).columns.push_back({static_cast<Code>(v)});
    }
  }
  std::vector<std::vector<double>> whitened;
  for (const CodeBatch& row : rows) {
    ExactCounts counts(plan);
    counts.Add(RawBatch(row), row);
    std::vector<double>& cells = whitened.emplace_back();
    for (size_t t = 0; const Measurement& table : strategy.tables) {
      for (const int64_t cell : strategy.Statistic(table, counts.tables()[t++]))
        cells.push_back(static_cast<double>(cell) / std::sqrt(table.noise.variance()));
    }
  }
  for (size_t a = 0; a < rows.size(); ++a) {
    for (size_t b = 0; b < a; ++b) {
      std::vector<size_t> changed;
      for (size_t c = 0; c < columns.size(); ++c) {
        if (rows[a].columns[c] != rows[b].columns[c]) changed.push_back(c);
      }
      if (std::ranges::any_of(changed, [&](size_t c) { return !columns[c].is_protected(); }))
        continue;
      double rho = 0;
      for (size_t i = 0; i < whitened[a].size(); ++i)
        rho += (whitened[a][i] - whitened[b][i]) * (whitened[a][i] - whitened[b][i]) / 2;
      visit(changed, rho);
    }
  }
}

double WorstNeighbours(const Plan& plan, const Strategy& strategy) {
  double worst = 0;
  ForAllNeighbours(plan, strategy, [&](const auto&, double rho) { worst = std::max(worst, rho); });
  return worst;
}

TEST(Strategy, NoNeighboursCostMoreThanThePlanStatesWhereverTheRunsEnd) {
  RandomStream random(TestKey(1));
  double used = 0;
  constexpr int kSchemas = 40;
  for (int i = 0; i < kSchemas; ++i) {
    const Plan plan = MakePlan(SmallSchema(random), {.epsilon = 1, .trust = Trust::kCurator});
    Strategy strategy = StrategyFor(plan, i % 2 == 0 ? 100 : 100'000);
    for (size_t c = 0; c < strategy.runs.size(); ++c) {
      std::vector<int64_t> people(strategy.runs[c].size());
      for (int64_t& count : people) count = static_cast<int64_t>(random.Below(100)) - 20;
      const size_t runs = RunCount(strategy.runs[c]);
      strategy.runs[c] = EqualRuns(plan.schema.columns[c], people, runs);
      ASSERT_EQ(RunCount(strategy.runs[c]), runs);
    }
    const std::vector<long double> alone = ColumnLosses(plan, strategy);
    double worst = 0;
    ForAllNeighbours(plan, strategy, [&](const std::vector<size_t>& changed, double rho) {
      worst = std::max(worst, rho);
      if (changed.size() == 1) {
        EXPECT_LE(EpsilonOfRho(rho, 1e-9), alone[changed[0]] + 1e-9);
      }
    });
    EXPECT_LE(worst, TablesRho(plan)) << i;
    used += worst / static_cast<double>(TablesRho(plan)) / kSchemas;
  }
  // The bound wastes little.
  EXPECT_GT(used, 0.9);
}

TEST(Strategy, TheBoundHoldsForAnyNoiseAndTheCheckCatchesLess) {
  RandomStream random(TestKey(2));
  for (int i = 0; i < 40; ++i) {
    const Plan plan = MakePlan(SmallSchema(random), {.epsilon = 1, .trust = Trust::kCurator});
    Strategy strategy = StrategyFor(plan, 100);
    for (Measurement& table : strategy.tables) {
      table.noise.units = 1 + table.noise.units / (1 + random.Below(30));
      table.centred &= random.Below(4) > 0;
    }
    const double worst = WorstNeighbours(plan, strategy);
    EXPECT_LE(worst, StrategyRho(plan.schema, strategy)) << i;
    EXPECT_GT(worst, TablesRho(plan)) << i;
  }
}

TEST(Strategy, CentresAPairInWholeNumbers) {
  const Strategy strategy{.runs = {{0, 0, 1}, {0, 1, 2}}};
  const std::vector<uint64_t> counts = {1, 0, 0, 2, 1, 0, 0, 1, 1};
  EXPECT_EQ(strategy.Statistic({{0, 1}}, counts), (std::vector<int64_t>{3, 1, 0, 0, 1, 1}));
  EXPECT_EQ(strategy.Statistic({{0, 1}, {}, true}, counts),
            (std::vector<int64_t>{7, -2, -5, -7, 2, 5}));
}

TEST(EqualRuns, LeavesASpikeAndMissingAlone) {
  const Column column{.type = ColumnType::kInteger, .bins = {0, 1, 2, 3, 4, 5}, .nullable = true};
  EXPECT_EQ(EqualRuns(column, std::vector<int64_t>{900, 20, 30, -5, 45, 7}, 4),
            (Runs{0, 1, 1, 2, 2, 3}));
  EXPECT_EQ(EqualRuns(column, std::vector<int64_t>{0, 0, 0, 0, 900, 7}, 4),
            (Runs{0, 0, 0, 1, 2, 3}));
}

}  // namespace
}  // namespace twofold
