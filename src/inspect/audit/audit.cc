#include "inspect/audit/audit.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "base/fail.h"
#include "base/names.h"
#include "base/pipeline.h"
#include "privacy/mechanism/accounting.h"
#include "schema/schema_io.h"
#include "steps/plan/plan_io.h"

namespace twofold {
namespace {

// By default the whole person gets this much work, and the questions share twice as much. The unit
// is about the time to draw one code.
constexpr double kWork = 6e7;
constexpr double kFewestTrials = 1000;
constexpr double kMostTrials = 2e6;
constexpr size_t kTrialsLimit = 10'000'000'000;

uint64_t TrialsFor(const Plan& plan, double work) {
  const std::vector<double> rates = AskingRates(plan);
  double cost = 4 + static_cast<double>(plan.schema.columns.size()) / 4;
  for (size_t q = 0; q < rates.size(); ++q) {
    const Channel& channel = plan.questions[q].channel;
    cost += rates[q] * (2 + channel.width + static_cast<double>(channel.matrix.size()) / 4);
  }
  return static_cast<uint64_t>(std::clamp(work / cost, kFewestTrials, kMostTrials));
}

/// A plan that asks everybody this question and nothing else.
Plan AskingOnly(const Plan& plan, const Question& question) {
  Plan alone{.id = plan.id, .budget = plan.budget, .forms = {{.ask = 1, .questions = {0}}}};
  Question& asked = alone.questions.emplace_back(Question{{}, question.channel});
  for (const size_t c : question.columns) {
    asked.columns.push_back(alone.schema.columns.size());
    alone.schema.columns.push_back(plan.schema.columns[c]);
  }
  return alone;
}

/// The plan's questions, in groups that a randomizer has no reason to treat differently.
std::vector<std::vector<size_t>> AlikeQuestions(const Plan& plan) {
  using Shape = std::vector<std::pair<size_t, bool>>;
  std::map<std::tuple<Shape, uint32_t, uint64_t, std::vector<std::vector<uint64_t>>>, size_t> seen;
  std::vector<std::vector<size_t>> groups;
  for (size_t q = 0; q < plan.questions.size(); ++q) {
    Shape shape;
    for (const size_t c : plan.questions[q].columns) {
      shape.emplace_back(plan.schema.columns[c].size(), plan.schema.columns[c].nullable);
    }
    const Channel& channel = plan.questions[q].channel;
    const auto [entry, added] =
        seen.try_emplace({shape, channel.width, channel.threshold, channel.matrix}, groups.size());
    if (added) groups.emplace_back();
    groups[entry->second].push_back(q);
  }
  return groups;
}

void Judge(uint64_t malformed, AuditResult& audit) {
  if (audit.exact > audit.claimed) {
    audit.failures.push_back(fmt::format("The {} ε = {}, and the plan claims {}.",
                                         audit.delta ? "plan's integers spend" : "thresholds spend",
                                         audit.exact, audit.claimed));
  }
  if (audit.lower_bound() > audit.claimed) {
    audit.failures.push_back(
        fmt::format("The {} reveal at least ε = {:.4f}, and the plan claims {}.",
                    audit.delta ? "outputs" : "reports", audit.lower_bound(), audit.claimed));
  } else if (audit.whole_person.lower_bound > audit.whole_person.exact) {
    audit.failures.emplace_back("A person's reports reveal more than the thresholds allow.");
  }
  for (const AuditTest& test : audit.questions) {
    if (test.lower_bound <= test.exact) continue;
    audit.failures.push_back(
        fmt::format("Answers about \"{}\" reveal at least ε = {:.4f}; their thresholds allow {}.",
                    fmt::join(test.columns, "\" and \""), test.lower_bound, test.exact));
  }
  if (malformed > 0) {
    audit.failures.push_back(fmt::format(
        "The randomizer wrote {}: a set out of order, or questions that the plan does not ask "
        "together.",
        Counted(malformed, "malformed report")));
  }
}

}  // namespace

AuditResult Audit(const Plan& plan, const AuditOptions& options, Monitor& monitor) {
  if (options.trials && (*options.trials == 0 || *options.trials > kTrialsLimit)) {
    FailUsage("{} must be from 1 to {}.", Option("trials"), kTrialsLimit);
  }
  const size_t threads = ThreadCount(options.threads);
  const std::vector<std::vector<size_t>> groups = AlikeQuestions(plan);
  const auto tests =
      static_cast<double>(groups.size() + 1 + plan.curated() + plan.schema.discovery.has_value());
  const double risk = kAuditRisk / tests;
  size_t finished = 0;
  uint64_t malformed = 0;
  const auto poll = [&](double share) {
    monitor.Progress("Auditing", static_cast<uint64_t>(1000 * (finished + share) / tests), 1000);
  };
  const auto run = [&](const Plan& attacked, double work) {
    const uint64_t trials = options.trials.value_or(TrialsFor(attacked, work));
    const Key key = Hasher(options.key).Add(finished).Finish();
    const AttackResult attack = Attack(attacked, options.randomizer, trials, key, threads, poll);
    ++finished;
    malformed += attack.malformed;
    return AuditTest{.exact = RoundUp(ReportLoss(attacked)),
                     .lower_bound = LossLowerBound(attack.counts, risk),
                     .ceiling = LossLowerBound({trials, 0, trials}, risk),
                     .trials = trials};
  };

  AuditResult audit{.plan = plan.id,
                    .claimed = plan.epsilon,
                    .exact = RoundUp(PersonLoss(plan)),
                    .delta = plan.budget.delta};
  if (!plan.curated() || !groups.empty()) audit.whole_person = run(plan, kWork);
  // Rounding up must not lift a sound plan over its claim.
  if (PersonLoss(plan) <= plan.epsilon) audit.exact = std::min(audit.exact, plan.epsilon);

  std::vector<long double> bounds(plan.questions.size());
  for (const std::vector<size_t>& group : groups) {
    const Question& question = plan.questions[group[0]];
    AuditTest test =
        run(AskingOnly(plan, question), 2 * kWork / static_cast<double>(groups.size()));
    for (const size_t c : question.columns) test.columns.push_back(plan.schema.columns[c].name);
    test.questions = group.size();
    for (const size_t q : group) bounds[q] = test.lower_bound;
    audit.questions.push_back(std::move(test));
  }
  audit.by_question = static_cast<double>(WorstDraw(plan, bounds));
  if (plan.curated()) {
    audit.tables = TestTables(plan, options.add_noise, options.trials, risk,
                              options.key.Derive("tables"), threads, poll);
    audit.by_tables = static_cast<double>(EpsilonOfRho(audit.tables.rho_lower_bound, *audit.delta));
    audit.failures = audit.tables.failures;
  }
  if (const std::optional<DiscoveryCost>& cost = plan.schema.discovery) {
    const double each = cost->rho / static_cast<double>(plan.schema.columns.size());
    audit.discovery = TestDiscovery(each, MakeNoisyCounts, risk, options.key.Derive("discovery"));
    audit.failures.insert(audit.failures.end(), audit.discovery->failures.begin(),
                          audit.discovery->failures.end());
  }
  Judge(malformed, audit);
  if (plan.id != PlanId(plan)) {
    Warn(monitor, "the plan was changed after it was made, so the other commands will refuse it.");
  }
  if (plan.schema.read_from_data) {
    Warn(monitor,
         "the value lists and bounds in {} were read from the data, so ε holds only given them.",
         plan.schema.source);
  }
  return audit;
}

}  // namespace twofold
