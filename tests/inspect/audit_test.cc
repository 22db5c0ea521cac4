#include "inspect/audit/audit.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "steps/plan/make_plan.h"
#include "support/checks.h"

namespace twofold {
namespace {

Column Category(const std::string& name, size_t values, bool nullable = false) {
  Column column{.name = name, .nullable = nullable};
  for (size_t v = 0; v < values; ++v) column.values.push_back(std::to_string(v));
  return column;
}

std::vector<Column> ManyColumns() {
  std::vector<Column> columns(20);
  for (size_t c = 0; c < columns.size(); ++c) columns[c] = Category(std::to_string(c), 3);
  return columns;
}

Plan PlanOf(std::vector<Column> columns, const Budget& budget = {.column_epsilon = 1}) {
  return MakePlan({.columns = std::move(columns)}, budget);
}

AuditResult Audited(const Plan& plan, const Randomizer& randomizer = Randomize,
                    size_t trials = 200'000) {
  Monitor silent;
  return Audit(plan, {.trials = trials, .randomizer = randomizer, .key = TestKey(1)}, silent);
}

/// A randomizer that lets `damage` change correct reports, knowing the true codes.
Randomizer Damaged(const std::function<void(const CodeBatch&, const Plan&, Reports&)>& damage) {
  return [damage](RawBatch raw, const Plan& plan, RandomStream& random) {
    const CodeBatch truth = raw.codes();
    Reports reports = Randomize(std::move(raw), plan, random);
    damage(truth, plan, reports);
    return reports;
  };
}

/// A randomizer that follows a changed copy of the plan.
Randomizer Following(const std::function<void(Plan&)>& change) {
  return [change](RawBatch raw, Plan plan, RandomStream& random) {
    change(plan);
    return Randomize(std::move(raw), plan, random);
  };
}

void Overspend(Channel& channel) {
  channel = Channel::Subset(channel.size, channel.width,
                            Epsilon(1.1 * static_cast<double>(channel.Loss())));
}

void OverspendEverywhere(Plan& plan) {
  for (Question& question : plan.questions) Overspend(question.channel);
}

void ExpectCaught(const AuditResult& audit) {
  EXPECT_LE(audit.exact, audit.claimed);
  EXPECT_GT(audit.lower_bound(), audit.claimed);
  EXPECT_FALSE(audit.failures.empty());
}

TEST(LossLowerBound, MatchesTheClosedFormForPerfectSeparation) {
  const double limit = std::pow(0.005, 1.0 / 1000);
  EXPECT_NEAR(LossLowerBound({1000, 0, 1000}, 0.01), std::log(limit / (1 - limit)), 1e-9);
  EXPECT_EQ(LossLowerBound({1000, 1000, 1000}, 0.01), 0);
  EXPECT_EQ(LossLowerBound({1, 0, 1000}, 0.01), 0);
}

/// The exact probability that the bound exceeds the truth, summed over all pairs of counts.
double ChanceOfError(double p, double q, double risk) {
  constexpr uint64_t kTrials = 40;
  const auto binomial = [](double k, double chance) {
    return std::exp(std::lgamma(kTrials + 1) - std::lgamma(k + 1) - std::lgamma(kTrials - k + 1)) *
           std::pow(chance, k) * std::pow(1 - chance, kTrials - k);
  };
  double chance = 0;
  for (uint64_t a = 0; a <= kTrials; ++a) {
    for (uint64_t b = 0; b <= kTrials; ++b) {
      if (LossLowerBound({a, b, kTrials}, risk) <= std::log(p / q)) continue;
      chance += binomial(a, p) * binomial(b, q);
    }
  }
  return chance;
}

TEST(LossLowerBound, ErrsNoMoreOftenThanItsRisk) {
  for (const auto& [p, q] : {std::pair(0.5, 0.5), {0.73, 0.27}, {0.99, 0.2}, {0.2, 0.05}}) {
    EXPECT_LE(ChanceOfError(p, q, 0.01), 0.01);
  }
  EXPECT_GT(ChanceOfError(0.73, 0.27, 0.9), 0.01);
}

TEST(Audit, ComesCloseToTheClaimOfEveryKindOfPlan) {
  Column own = Category("own", 3);
  // The worst ratio, 0.4 to 0.1, is between the first two rows and at neither's own value.
  own.matrix = {{0.6, 0.3, 0.1}, {0.25, 0.35, 0.4}, {0.3, 0.4, 0.3}};
  const std::vector<Column> mixed = {Category("a", 2),
                                     Category("b", 6, true),
                                     Category("c", 70),
                                     Category("constant", 1),
                                     {.name = "k", .role = Role::kKeep}};
  const Plan sampled = PlanOf(ManyColumns(), {.epsilon = 12, .question_columns = 2});
  ASSERT_GT(sampled.forms[0].ask, 1);
  ASSERT_LT(sampled.forms[0].ask, sampled.questions.size());
  for (const Plan& plan : {
           PlanOf({Category("a", 7)}),
           PlanOf(mixed),
           PlanOf(mixed, {.epsilon = 2}),
           sampled,
           PlanOf({Category("a", 3)}, {.epsilon = 2, .method = Method::kSecondary}),
           PlanOf({own}, {.column_epsilon = 2, .method = Method::kInvariant}),
       }) {
    const AuditResult audit = Audited(plan, Randomize, 50'000);
    EXPECT_TRUE(audit.failures.empty()) << audit.failures[0];
    EXPECT_GT(audit.lower_bound(), 0.8 * audit.exact);
    EXPECT_LE(audit.lower_bound(), audit.exact);
    EXPECT_EQ(audit.exact, audit.claimed);
  }
}

TEST(Audit, PassesTheRandomizerForWaves) {
  const auto by_id = [](RawBatch raw, const Plan& plan, RandomStream& random) {
    TextColumn ids;
    for (size_t row = 0; row < raw.rows(); ++row) ids.Add(std::to_string(row));
    return RandomizeById(std::move(raw), plan, TestKey(random.Next<uint64_t>()), ids);
  };
  const AuditResult audit = Audited(PlanOf({Category("a", 6, true)}), by_id, 20'000);
  EXPECT_TRUE(audit.failures.empty());
  EXPECT_GT(audit.lower_bound(), 0.8);
}

TEST(Audit, CatchesTenPercentOverspend) {
  const Randomizer greedy = Following(OverspendEverywhere);
  ExpectCaught(Audited(PlanOf({Category("a", 7)}), greedy));
  ExpectCaught(Audited(PlanOf({Category("a", 3), Category("b", 4)}, {.epsilon = 4}), greedy));
  // No trial could show a ratio of e^20, but each question's can be shown.
  ExpectCaught(Audited(PlanOf(ManyColumns()), greedy));
}

TEST(Audit, NamesTheOneQuestionThatOverspends) {
  const Randomizer greedy = Following([](Plan& plan) {
    for (Question& question : plan.questions) {
      if (question.channel.size == 5) Overspend(question.channel);
    }
  });
  const AuditResult audit = Audited(PlanOf({Category("a", 4), Category("b", 5)}), greedy);
  ASSERT_FALSE(audit.failures.empty());
  EXPECT_TRUE(audit.failures.back().starts_with("Answers about \"b\""));
}

TEST(Audit, CatchesTheTrueValueFirstInItsSet) {
  const Randomizer telling =
      Damaged([](const CodeBatch& truth, const Plan& plan, Reports& reports) {
        const size_t width = plan.questions[0].channel.width;
        for (size_t row = 0; row < truth.rows; ++row) {
          const std::span set(&reports.answers[0].codes[row * width], width);
          const auto found = std::ranges::find(set, truth.columns[0][row]);
          if (found != set.end()) std::rotate(set.begin(), found, found + 1);
        }
      });
  const AuditResult audit = Audited(PlanOf({Category("a", 7)}), telling);
  ExpectCaught(audit);
  EXPECT_NE(audit.failures.back().find("malformed"), std::string::npos);
}

TEST(Audit, CatchesMissingValuesThatAreTreatedDifferently) {
  constexpr Code kMissing = 40;
  const Plan plan =
      PlanOf({Category("a", kMissing, true)}, {.column_epsilon = 1, .method = Method::kUniform});
  const auto when_missing = [](void (*change)(size_t row, Reports&)) {
    return Damaged([change](const CodeBatch& truth, const Plan&, Reports& reports) {
      for (size_t row = truth.rows; row-- > 0;) {
        if (truth.columns[0][row] == kMissing) change(row, reports);
      }
    });
  };
  const auto passed_on = [](size_t row, Reports& reports) {
    reports.answers[0].codes[row] = kMissing;
  };
  const auto never_reported = [](size_t row, Reports& reports) {
    reports.answers[0].codes[row] %= kMissing;
  };
  const auto not_asked = [](size_t row, Reports& reports) {
    Answers& answers = reports.answers[0];
    answers.rows.erase(answers.rows.begin() + row);
    answers.codes.erase(answers.codes.begin() + row);
  };
  const auto in_one_fold = [](size_t row, Reports& reports) { reports.folds[row] = 0; };
  for (const auto change : {+passed_on, +never_reported, +not_asked, +in_one_fold}) {
    ExpectCaught(Audited(plan, when_missing(change), 50'000));
  }
}

TEST(Audit, CatchesAQuestionTooMany) {
  Plan plan = PlanOf({Category("a", 2), Category("b", 2)});
  plan.forms[0].ask = 1;
  plan.epsilon = 1;
  EXPECT_TRUE(Audited(plan).failures.empty());
  ExpectCaught(Audited(plan, Following([](Plan& p) { p.forms[0].ask = p.questions.size(); })));
}

TEST(Audit, CatchesThresholdsAboveTheClaimWithoutStatistics) {
  Plan plan = PlanOf({Category("a", 7)});
  plan.questions[0].channel.threshold += 1 << 20;
  const AuditResult audit = Audited(plan, Randomize, 1);
  EXPECT_GT(audit.exact, audit.claimed);
  EXPECT_EQ(audit.failures.size(), 1);
}

AuditResult AuditedCurator(const NoiseAdder& add_noise,
                           const Budget& budget = {.epsilon = 1, .trust = Trust::kCurator}) {
  Monitor silent;
  return Audit(PlanOf({Category("a", 3), Category("b", 4, true)}, budget),
               {.trials = 10'000, .add_noise = add_noise, .key = TestKey(1)}, silent);
}

TEST(Audit, PassesASoundCurator) {
  for (const double epsilon : {0.01, 1.0, 1000.0}) {
    EXPECT_EQ(AuditedCurator(AddNoise, {.epsilon = epsilon, .trust = Trust::kCurator}).failures,
              std::vector<std::string>());
  }
  const AuditResult audit =
      AuditedCurator(AddNoise, {.epsilon = 2, .split = 0.5, .trust = Trust::kCurator});
  EXPECT_EQ(audit.failures, std::vector<std::string>());
  EXPECT_GT(audit.by_tables, 0.9);
  EXPECT_GT(audit.lower_bound(), 1.6);
}

TEST(Audit, CatchesACuratorWhoseNoiseIsTooNarrowOrBiased) {
  const auto narrow = [](ExactCounts counts, Plan plan, const Key& key) {
    for (Measurement& table : plan.measurements) table.noise.units = table.noise.units * 9 / 10;
    return AddNoise(std::move(counts), plan, key);
  };
  const AuditResult audit = AuditedCurator(narrow);
  EXPECT_FALSE(audit.failures.empty());
  EXPECT_GT(audit.lower_bound(), audit.claimed);

  const auto never_negative = [](ExactCounts counts, const Plan& plan, const Key& key) {
    NoisyTables tables = AddNoise(std::move(counts), plan, key);
    for (int64_t& cell : tables.cells[0]) cell = std::abs(cell);
    return tables;
  };
  EXPECT_EQ(AuditedCurator(never_negative).failures.size(), 1U);
}

}  // namespace
}  // namespace twofold
