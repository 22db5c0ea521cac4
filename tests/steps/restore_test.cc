#include <algorithm>
#include <numeric>

#include "steps/restore/mixture.h"
#include "steps/restore/restorer.h"
#include "support/instruction_sets.h"
#include "support/plans.h"

namespace twofold {
namespace {

constexpr size_t kRestored = 200'000;
const std::vector<size_t> kSizes = {3, 2, 4, 2};
constexpr size_t kRows = 3 * 2 * 4;

/// Three protected columns and a kept one. Question 0 is a pair, and question 1 the third column.
std::shared_ptr<const Plan> PairAndSingle(std::vector<ForbidRule> forbid = {}) {
  Plan plan{.schema = SchemaOfSizes(kSizes),
            .questions = {{{0, 1}, Channel::Subset(6, 2, Epsilon(1.5))},
                          {{2}, Channel::Subset(4, 2, Epsilon(1))}},
            .forms = {{1, 1, {0}}, {1, 1, {1}}}};
  plan.schema.columns[3].role = Role::kKeep;
  plan.schema.forbid = std::move(forbid);
  return std::make_shared<const Plan>(plan);
}

/// `rows` decides whether restoring balances its draws: it does for few rows, and not for very
/// many.
FittedModel SomeModel(const std::shared_ptr<const Plan>& plan, size_t classes, uint64_t rows) {
  RandomStream random(TestKey(1));
  const auto distribution = [&](size_t size) {
    std::vector<double> shares(size);
    for (double& share : shares) share = 0.05 + std::pow(random.Uniform(), 2);
    const double sum = std::accumulate(shares.begin(), shares.end(), 0.0);
    for (double& share : shares) share /= sum;
    return shares;
  };
  FittedModel model{.plan = plan,
                    .rows = rows,
                    .class_shares = distribution(classes),
                    .regressions = EmptyRegressions(plan->schema)};
  for (const Column& declared : plan->schema.columns) {
    const size_t size = declared.size();
    ColumnModel column{.shares = distribution(size),
                       .by_class = std::vector<double>(size * classes)};
    for (size_t z = 0; z < classes; ++z) {
      const std::vector<double> shares = distribution(size);
      for (size_t v = 0; v < size; ++v) column.by_class[v * classes + z] = shares[v];
    }
    model.columns.push_back(column);
  }
  return model;
}

/// Everybody has the kept value 1 and gave `sets`, one for each question, empty if unasked.
using Sets = std::vector<std::vector<Code>>;
Reports SameReports(const Sets& sets, size_t people = kRestored) {
  Reports reports{.folds = std::vector<uint8_t>(people),
                  .kept_codes = {people, {{}, {}, {}, std::vector<Code>(people, 1)}}};
  for (const std::vector<Code>& set : sets) {
    Answers& answers = reports.answers.emplace_back();
    for (uint32_t row = 0; row < people && !set.empty(); ++row) {
      answers.rows.push_back(row);
      answers.codes.insert(answers.codes.end(), set.begin(), set.end());
    }
  }
  return reports;
}

/// In proportion to the posterior of every possible row, by summing over all classes.
std::vector<double> BruteForce(const FittedModel& model, const Sets& sets) {
  const Plan& plan = *model.plan;
  std::vector<double> posterior(kRows);
  for (size_t cell = 0; cell < kRows; ++cell) {
    const std::vector<Code> row = {Code(cell / 8), Code(cell / 4 % 2), Code(cell % 4), 1};
    for (size_t z = 0; z < model.classes(); ++z) {
      double mass = model.class_shares[z];
      for (size_t c = 0; c < row.size(); ++c) {
        mass *= model.columns[c].by_class[row[c] * model.classes() + z];
      }
      posterior[cell] += mass;
    }
    for (size_t q = 0; q < sets.size(); ++q) {
      size_t code = 0;
      for (const size_t c : plan.questions[q].columns) code = code * kSizes[c] + row[c];
      const Channel& channel = plan.questions[q].channel;
      if (!channel.matrix.empty()) {
        posterior[cell] *= channel.Probabilities()[code][sets[q][0]];
      } else if (!plan.questions[q].estimate_only && std::ranges::count(sets[q], code) > 0) {
        posterior[cell] *= std::exp(channel.Loss());
      }
    }
  }
  return posterior;
}

/// The chance of every possible row if each column is drawn from that posterior in turn, times e to
/// its effects, among the values for which some allowed row is left.
std::vector<double> ColumnByColumn(const FittedModel& model, const Sets& sets) {
  const std::vector<double> posterior = BruteForce(model, sets);
  const auto row_of = [](size_t cell) {
    return std::vector<Code>{Code(cell / 8), Code(cell / 4 % 2), Code(cell % 4), 1};
  };
  const auto allowed = [&](const std::vector<Code>& row) {
    return std::ranges::none_of(model.plan->schema.forbid, [&](const ForbidRule& rule) {
      return std::ranges::all_of(rule.terms, [&](const ColumnCodes& term) {
        return std::ranges::count(term.codes, row[term.column]) > 0;
      });
    });
  };
  std::vector<double> chances(kRows, 1);
  for (size_t cell = 0; cell < kRows; ++cell) {
    const std::vector<Code> row = row_of(cell);
    std::vector<size_t> drawn;
    for (const auto& [column, terms, power] : model.regressions) {
      std::vector<double> masses(kSizes[column]);
      std::vector<double> factors(masses.size());
      for (size_t other = 0; other < kRows; ++other) {
        const std::vector<Code> alike = row_of(other);
        if (std::ranges::any_of(drawn, [&](size_t c) { return alike[c] != row[c]; })) continue;
        masses[alike[column]] += posterior[other];
        if (allowed(alike)) factors[alike[column]] = 1;
      }
      for (size_t v = 0; v < masses.size(); ++v) {
        masses[v] = std::pow(masses[v], power) * factors[v];
        for (const auto& [given, effects] : terms) {
          size_t list = 0;
          for (const size_t c : given) list = list * kSizes[c] + row[c];
          masses[v] *= std::exp(effects[list * masses.size() + v]);
        }
      }
      chances[cell] *= masses[row[column]] / (std::reduce(masses.begin(), masses.end()) + 1e-300);
      drawn.push_back(column);
    }
  }
  return chances;
}

double GapToPosterior(const FittedModel& model, const Sets& given, const Sets& believed) {
  RandomStream random(TestKey(2));
  const CodeBatch codes = Restorer(model).Restore(SameReports(given), random);
  std::vector<double> gaps = ColumnByColumn(model, believed);
  for (size_t i = 0; i < kRestored; ++i) {
    gaps[codes.columns[0][i] * 8 + codes.columns[1][i] * 4 + codes.columns[2][i]] -=
        1.0 / kRestored;
  }
  return std::max(std::ranges::max(gaps), -std::ranges::min(gaps));
}

constexpr uint64_t kManyRows = 1'000'000'000;

/// What the mixture predicts for the first column of a person, as shares of a padded list.
std::vector<double> Predicted(const FittedModel& model, const Reports& reports, size_t row) {
  const Schema& schema = model.plan->schema;
  const size_t padded = Padded(schema.columns[0].size());
  Aligned<float> chances(PaddedRows(reports.rows()) * padded, NAN);
  Mixture(model)
      .PredictorOf(reports, 0, reports.rows())
      ->Predict(0, KeptCodesOf(reports, schema), chances.data());
  std::vector<double> shares(&chances[row * padded], &chances[row * padded] + padded);
  const double sum = std::reduce(shares.begin(), shares.end());
  for (double& share : shares) share /= sum;
  return shares;
}

// The mixture raises each chance by a ten-thousandth of the value's share, which is at most 21
// times that chance here.
constexpr double kFloorsEffect = 5e-3;

void ExpectMixed(size_t size, size_t classes) {
  constexpr Code kMixed = 19;
  Plan plan{.schema = SchemaOfSizes({size, kMixed})};
  plan.schema.columns[1].role = Role::kKeep;
  const FittedModel model = SomeModel(std::make_shared<const Plan>(plan), classes, kMixed);
  Reports reports{.folds = std::vector<uint8_t>(kMixed), .kept_codes = {kMixed, {{}, {}}}};
  for (Code row = 0; row < kMixed; ++row) reports.kept_codes.columns[1].push_back(row);
  for (size_t row = 0; row < kMixed; ++row) {
    std::vector<double> exact(Padded(size));
    for (size_t i = 0; i < size * classes; ++i) {
      exact[i / classes] += model.class_shares[i % classes] * model.columns[0].by_class[i] *
                            model.columns[1].by_class[row * classes + i % classes];
    }
    const double sum = std::reduce(exact.begin(), exact.end());
    for (size_t v = 0; const double share : Predicted(model, reports, row)) {
      EXPECT_NEAR(share, exact[v] / sum, kFloorsEffect * exact[v] / sum);
      ++v;
    }
  }
}

TEST(Mixture, MixesAnyNumberOfValuesAndClasses) {
  OnEveryInstructionSet([] {
    for (const size_t size : {2, 5, 16, 41}) {
      for (const size_t classes : {1, 2, 33}) ExpectMixed(size, classes);
    }
  });
}

TEST(Mixture, HearsReportsOnEveryInstructionSet) {
  const FittedModel model = SomeModel(PairAndSingle(), 40, 100);
  const Sets sets = {{0, 5}, {1, 2}};
  const std::vector<double> exact = BruteForce(model, sets);
  const double sum = std::reduce(exact.begin(), exact.end());
  OnEveryInstructionSet([&] {
    const std::vector<double> shares = Predicted(model, SameReports(sets, 3), 2);
    for (size_t v = 0; v < kSizes[0]; ++v) {
      const double share = std::reduce(&exact[8 * v], &exact[8 * v] + 8) / sum;
      EXPECT_NEAR(shares[v], share, kFloorsEffect * share);
    }
  });
}

TEST(Restorer, DrawsFromThePosteriorThatBruteForceGives) {
  for (const uint64_t rows : {uint64_t{100}, kManyRows}) {
    for (const size_t classes : {3, 40}) {
      const FittedModel model = SomeModel(PairAndSingle(), classes, rows);
      for (const Sets& sets : {Sets{{1, 4}, {}}, Sets{{}, {0, 3}}, Sets{{0, 5}, {1, 2}}}) {
        EXPECT_LT(GapToPosterior(model, sets, sets), Tolerance(12 * kRows, kRestored));
      }
    }
  }
}

TEST(Restorer, TheCheckCatchesAnIgnoredReport) {
  const FittedModel model = SomeModel(PairAndSingle(), 3, kManyRows);
  EXPECT_GT(GapToPosterior(model, {{1, 4}, {}}, {{1, 4}, {0, 3}}),
            Tolerance(12 * kRows, kRestored));
}

TEST(Restorer, ThePerColumnMethodsReverseTheirChannels) {
  Schema schema = SchemaOfSizes(kSizes);
  schema.columns[3].role = Role::kKeep;
  const auto gap = [&](Method method, const Sets& sets) {
    const auto plan = SharedPlan(schema, {.column_epsilon = 2, .method = method});
    return GapToPosterior(SomeModel(plan, 1, kRestored), sets, sets);
  };
  EXPECT_LT(gap(Method::kSecondary, {{0}, {2}, {1}, {0}, {3}, {1}}), Tolerance(kRows, kRestored));
  schema.columns[1].matrix = {{0.8, 0.2}, {0.3, 0.7}};
  EXPECT_LT(gap(Method::kInvariant, {{2}, {1}, {0}}), Tolerance(kRows, kRestored));
}

TEST(Restorer, AColumnOfManyValuesIsReversedToo) {
  constexpr size_t kSize = 100;
  constexpr Code kReport = 70;
  const auto plan =
      SharedPlan(SchemaOfSizes({kSize}), {.column_epsilon = 4, .method = Method::kInvariant});
  const FittedModel model = SomeModel(plan, 1, kRestored);
  std::vector<double> gaps = model.columns[0].by_class;
  gaps[kReport] *= std::exp(plan->questions[0].channel.Loss());
  const double sum = std::accumulate(gaps.begin(), gaps.end(), 0.0);
  RandomStream random(TestKey(2));
  const CodeBatch codes = Restorer(model).Restore(SameReports({{kReport}}), random);
  for (const Code code : codes.columns[0]) gaps[code] -= sum / kRestored;
  for (const double gap : gaps) EXPECT_NEAR(gap / sum, 0, Tolerance(kSize, kRestored));
}

TEST(Restorer, ARegressionCorrectsTheChances) {
  FittedModel model = SomeModel(PairAndSingle(), 3, kManyRows);
  const Sets sets = {{1, 4}, {1, 2}};
  const std::vector<double> without = ColumnByColumn(model, sets);
  ASSERT_EQ(model.regressions[2].column, 1U);
  model.regressions[1].power = 0.5;
  model.regressions[2].terms = {{{}, {0.5, -0.5}},
                                {{0, 3}, {9, 9, 1, -2, 9, 9, 0, 3, 9, 9, -1, 1}},
                                {{2}, {1, 0, 0, 2, -1, 0, 0, 0}}};
  EXPECT_LT(GapToPosterior(model, sets, sets), Tolerance(kRows, kRestored));
  double moved = 0;
  for (size_t i = 0; const double share : ColumnByColumn(model, sets))
    moved = std::max(moved, std::abs(share - without[i++]));
  EXPECT_GT(moved, 2 * Tolerance(kRows, kRestored));
}

TEST(Restorer, AValueThatWouldLeaveNothingForALaterColumnIsMasked) {
  const FittedModel model =
      SomeModel(PairAndSingle({{{{1, {0}}, {2, {1, 2}}}}, {{{0, {1}}, {1, {1}}}}}), 3, kManyRows);
  const Sets sets = {{1, 4}, {1, 2}};
  EXPECT_LT(GapToPosterior(model, sets, sets), Tolerance(kRows, kRestored));
}

TEST(Restorer, ARuleIsAMask) {
  const FittedModel model =
      SomeModel(PairAndSingle({{{{0, {0, 2}}, {2, {1}}}}, {{{1, {0}}, {3, {1}}}}}), 3, 100);
  const Sets sets = {{1, 4}, {1, 2}};
  EXPECT_LT(GapToPosterior(model, sets, sets), Tolerance(kRows, kRestored));
}

TEST(Restorer, RulesThatLeaveNothingAreAnError) {
  const FittedModel model =
      SomeModel(PairAndSingle({{{{1, {0}}}}, {{{1, {1}}, {3, {1}}}}}), 3, 100);
  RandomStream random(TestKey(1));
  ErrorOf(ErrorKind::kInput,
          [&] { (void)Restorer(model).Restore(SameReports({{}, {0, 1}}, 1), random); });
}

TEST(Restorer, BalancingTakesOutMostOfTheSamplingNoise) {
  constexpr size_t kRuns = 60;
  constexpr size_t kFew = 2000;
  const Sets sets = {{1, 4}, {}};
  const auto noise = [&](uint64_t rows) {
    const FittedModel model = SomeModel(PairAndSingle(), 3, rows);
    const std::vector<double> posterior = ColumnByColumn(model, sets);
    const double share = std::accumulate(posterior.begin(), posterior.begin() + 8, 0.0);
    double squares = 0;
    for (size_t run = 0; run < kRuns; ++run) {
      RandomStream random(TestKey(run));
      const CodeBatch codes = Restorer(model).Restore(SameReports(sets, kFew), random);
      squares += std::pow(std::ranges::count(codes.columns[0], 0) - share * kFew, 2);
    }
    return squares / kRuns / (kFew * share * (1 - share));
  };
  // Means of 60 squared normals, expected at 1 and under 1/8: each is past 0.37 once in 10^5 seeds.
  EXPECT_GT(noise(kManyRows), 0.37);
  EXPECT_LT(noise(100), 0.37);
}

/// The three protected columns in one question.
std::shared_ptr<const Plan> OneGroup(uint32_t width, std::vector<ForbidRule> forbid = {}) {
  Plan plan = *PairAndSingle(std::move(forbid));
  plan.questions = {{{0, 1, 2}, Channel::Subset(kRows, width, Epsilon(3))}};
  plan.forms = {{1, 1, {0}}};
  return std::make_shared<const Plan>(plan);
}

TEST(Restorer, AGroupsReportHasTheLikelihoodThatBruteForceGives) {
  for (const Sets& sets : {Sets{{13}}, Sets{{2, 9, 23}}}) {
    const FittedModel model = SomeModel(OneGroup(sets[0].size()), 40, kManyRows);
    EXPECT_LT(GapToPosterior(model, sets, sets), Tolerance(3 * kRows, kRestored));
  }
  const FittedModel ruled = SomeModel(OneGroup(1, {{{{0, {0, 2}}, {2, {1}}}}}), 3, 100);
  EXPECT_LT(GapToPosterior(ruled, {{17}}, {{17}}), Tolerance(3 * kRows, kRestored));
  EXPECT_GT(GapToPosterior(ruled, {{13}}, {{14}}), Tolerance(3 * kRows, kRestored));
}

}  // namespace
}  // namespace twofold
