#include "privacy/mechanism/accountant.h"

#include <stdexcept>

#include "privacy/mechanism/accounting.h"
#include "privacy/mechanism/statement.h"
#include "support/plans.h"

namespace twofold {
namespace {

TEST(Account, RoundsTowardMoreNoiseAndBooksWhatThatCosts) {
  Account account(1);
  // A quarter of ρ = 1 buys σ² = 4, and the rounding adds one unit.
  const Gaussian noise = account.Spend(0.25);
  EXPECT_EQ(noise.units, 4 * Gaussian::kUnit + 1);
  EXPECT_EQ(account.spent(), noise.Rho());
}

TEST(Account, RefusesMoreThanIsLeftAndThenBooksNothing) {
  Account account(1);
  const long double spent = account.Spend(0.75).Rho();
  for (const long double share : {0.26L, 0.0L, -0.5L, static_cast<long double>(NAN)})
    EXPECT_THROW((void)account.Spend(share), std::logic_error);
  EXPECT_EQ(account.spent(), spent);
  EXPECT_TRUE(account.Spend(0.25).Valid());
}

TEST(Account, HandsOutEachPartOfDeltaOnce) {
  Account account(1, 1e-6, 2);
  const Gaussian noise = account.Quote(0.001);
  EXPECT_EQ(account.SpendThreshold(noise), noise.Beyond(5e-7));
  EXPECT_GT(account.SpendThreshold(noise), noise.Beyond(1e-6));
  EXPECT_THROW((void)account.SpendThreshold(noise), std::logic_error);
}

TEST(Account, LeavesNothingBehindWhenItIsMoved) {
  Account account(1);
  Account moved(std::move(account));
  // NOLINTNEXTLINE(bugprone-use-after-move)
  EXPECT_THROW((void)account.Spend(0.5), std::logic_error);
  EXPECT_TRUE(moved.Spend(1).Valid());
}

TEST(Accountant, DividesABudgetAsItsDiagramSays) {
  const Accountant accountant(
      {.epsilon = 4, .split = 0.25, .trust = Trust::kCurator, .delta = 2e-6});
  // ρ = 0.024356 gives ε = 1 at δ = 1e-6.
  const Account discovery = accountant.ForDiscovery(0.5, 1);
  EXPECT_NEAR(discovery.rho(), 0.024356 / 2, 1e-6);
  EXPECT_EQ(discovery.delta(), 1e-6);

  Schema schema = SchemaOfSizes({2, 3, 4});
  schema.discovery = {0.004356, 1e-6};
  const Plan plan = accountant.Fund(schema, {.forms = {{1, 2, {{0}, {1}, {2}}}, {1, 1, {{0, 1}}}},
                                             .tables = {{{0}, 1}, {{1, 2}, 3}}});
  EXPECT_NEAR(plan.questions[0].channel.Loss(), 1.5, 1e-9);
  EXPECT_NEAR(plan.questions[3].channel.Loss(), 3, 1e-9);
  EXPECT_NEAR(plan.measurements[0].noise.Rho(), 0.005, 1e-6);
  EXPECT_NEAR(plan.measurements[1].noise.Rho(), 0.015, 1e-6);

  const Statement statement = StatementOf(plan, PlainStrategy(plan));
  EXPECT_EQ(statement.epsilon, 4);
  EXPECT_EQ(statement.column_epsilons, std::vector<double>(3, 4));
  EXPECT_EQ(statement.curator->delta, 2e-6);
  EXPECT_NEAR(statement.curator->rho, 0.024356, 1e-6);
  EXPECT_EQ(statement.curator->local_epsilon, 3);
}

TEST(Accountant, RefusesWhatTheBudgetDoesNotHold) {
  const Accountant local({.epsilon = 1});
  const Accountant curator({.epsilon = 1, .trust = Trust::kCurator});
  Schema schema = SchemaOfSizes({2});
  EXPECT_THROW((void)local.ForDiscovery(0.5, 1), std::logic_error);
  EXPECT_THROW((void)curator.ForDiscovery(1.01, 1), std::logic_error);
  EXPECT_THROW((void)curator.Fund(schema, {.forms = {{1, 1, {{0}}}}}), std::logic_error);

  // This matrix spends ε = ln 9.
  schema.columns[0].matrix = {{0.9, 0.1}, {0.1, 0.9}};
  const auto fund = [&](Budget budget) {
    budget.method = Method::kUniform;
    return Accountant(budget).Fund(schema, {});
  };
  EXPECT_THROW(fund({.epsilon = 2.19}), std::logic_error);
  EXPECT_THROW(fund({.column_epsilon = 2.19}), std::logic_error);
  EXPECT_NEAR(fund({.column_epsilon = 2.2}).epsilon, std::log(9), 1e-8);

  schema = SchemaOfSizes({2});
  schema.discovery = {1, 1e-10};
  ErrorOf(ErrorKind::kUsage, [&] { (void)curator.Fund(schema, {.tables = {{{0}, 1}}}); });
}

TEST(Accountant, GivesAColumnNoMoreThanTheBudgetOfEach) {
  Schema schema = SchemaOfSizes({2, 2});
  schema.columns[0].epsilon = 5;
  schema.columns[1].epsilon = 0.5;
  const Plan plan = Accountant({.column_epsilon = 1}).Fund(schema, {});
  EXPECT_EQ(StatementOf(plan, {}).column_epsilons, (std::vector<double>{1, 0.5}));
}

/// Whatever is asked for, and whatever discovery spends, all noise together stays within the
/// budget, and the statement is at least what it costs.
TEST(Accountant, NoDesignOverspendsOrIsUnderstated) {
  RandomStream random(TestKey(1));
  const auto some_columns = [&](size_t columns) {
    const size_t first = random.Below(columns);
    return first + 1 < columns && random.Below(2) == 0 ? ColumnSet{first, first + 1}
                                                       : ColumnSet{first};
  };
  for (int trial = 0; trial < 300; ++trial) {
    SCOPED_TRACE(trial);
    std::vector<size_t> sizes(1 + random.Below(6));
    for (size_t& size : sizes) size = 2 + random.Below(9);
    Schema schema = SchemaOfSizes(sizes);
    const double epsilon = 0.1 * std::pow(300, random.Uniform());
    Budget budget{.epsilon = epsilon};
    const bool curated = trial % 3 > 0;
    if (curated) {
      budget.trust = Trust::kCurator;
      budget.split = trial % 2 == 0 ? 1 : 0.1 + 0.8 * random.Uniform();
      budget.delta = std::pow(10, -3 - 12 * random.Uniform());
    }
    const Accountant accountant(budget);
    long double rho = 0;
    if (trial % 3 == 2) {
      Account account = accountant.ForDiscovery(0.1 + 0.8 * random.Uniform(), 1);
      for (int i = 0; i < 3; ++i) rho += account.Spend(1.0L / 3).Rho();
      schema.discovery = {std::nextafter(static_cast<double>(rho), HUGE_VAL), account.delta()};
    }
    Design design;
    for (size_t i = 1 + random.Below(5); i > 0; --i) {
      design.tables[some_columns(sizes.size())] += 0.05 + random.Uniform();
      if (!accountant.sampled_epsilon()) continue;
      FormDesign& form = design.forms.emplace_back();
      form.questions.resize(1 + random.Below(4));
      for (ColumnSet& question : form.questions) question = some_columns(sizes.size());
      form.ask = 1 + random.Below(form.questions.size());
    }

    const Plan plan = accountant.Fund(schema, design);
    for (const Measurement& table : plan.measurements)
      rho += 1 / static_cast<long double>(table.noise.variance());
    long double loss = 0;
    for (const Form& form : plan.forms) {
      for (const uint32_t q : form.questions)
        loss = std::max(loss, form.ask * plan.questions[q].channel.Loss());
    }
    if (curated) loss += EpsilonOfRho(rho, *budget.delta / (schema.discovery ? 2 : 1));
    const Statement statement = StatementOf(plan, PlainStrategy(plan));
    EXPECT_GT(loss, 0.999 * epsilon);
    EXPECT_LE(loss, statement.epsilon);
    EXPECT_LE(statement.epsilon, epsilon);
    EXPECT_LE(rho, curated ? statement.curator->rho : 0);
  }
}

}  // namespace
}  // namespace twofold
