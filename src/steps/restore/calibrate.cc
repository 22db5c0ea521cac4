#include "steps/restore/calibrate.h"

#include <algorithm>
#include <cmath>

#include "base/pipeline.h"
#include "steps/fit/minimize.h"
#include "steps/restore/restorer.h"
#include "steps/tally/counter.h"
#include "steps/tally/estimate.h"

namespace twofold {
namespace {

using Table = std::vector<std::vector<double>>;

constexpr double kLargestLogWeight = 12;
constexpr double kRidge = 0.3;
constexpr int kRuleRounds = 6;

Table ProtectedTable(const Plan& plan) {
  Table table;
  for (const Column& column : plan.schema.columns)
    table.emplace_back(column.is_protected() ? column.size() : 0);
  return table;
}

void AddScaled(const Table& from, double scale, Table& to) {
  for (size_t c = 0; c < from.size(); ++c) {
    for (size_t v = 0; v < from[c].size(); ++v) to[c][v] += scale * from[c][v];
  }
}

double RowsOf(std::span<const Reports> batches) {
  size_t rows = 0;
  for (const Reports& reports : batches) rows += reports.rows();
  return static_cast<double>(rows);
}

/// Posteriors passes over reports through a column's own matrix. With one class, their
/// posterior is the same for everybody who gave the same report.
void ExpectMatrices(const Tables& tables, const Reports& reports, Expectation& sums) {
  for (size_t q = 0; q < reports.answers.size(); ++q) {
    const Question& question = tables.plan.questions[q];
    if (question.channel.matrix.empty() || question.estimate_only) continue;
    const size_t c = question.columns[0];
    std::vector<double> people(question.channel.size);
    for (const Code y : reports.answers[q].codes) ++people[y];
    const auto matrix = question.channel.Probabilities();
    std::ranges::fill(sums.shares[c], 0);
    for (size_t y = 0; y < people.size(); ++y) {
      const auto mass = [&](size_t x) {
        return tables.by_class[c][x * tables.lanes] * matrix[x][y];
      };
      double total = 0;
      for (size_t x = 0; x < people.size(); ++x) total += mass(x);
      for (size_t x = 0; x < people.size(); ++x) sums.shares[c][x] += people[y] * mass(x) / total;
      sums.log_likelihood += people[y] * std::log(total);
    }
  }
}

Expectation SumOver(const Tables& tables, const Reports& reports) {
  Expectation sums{ProtectedTable(tables.plan)};
  for (Posteriors posteriors(tables, reports); posteriors.Next();) {
    sums.log_likelihood += posteriors.AddExpected(sums.shares);
  }
  ExpectMatrices(tables, reports, sums);
  return sums;
}

/// How the rules shift the released shares, measured by restoring the sample.
Table ShiftByRules(const Model& model, std::span<const Reports> sample, const Effort& effort) {
  const Restorer restorer(model, Order::kSecret);
  std::vector<RestoreTrace> traces(sample.size());
  const auto restore = [&](size_t i) {
    // These rows are thrown away, so their seed is public.
    RandomStream random(Key(Key::Bytes{}), i);
    (void)restorer.Restore(sample[i], random, &traces[i]);
  };
  ParallelFor(effort.threads, sample.size(), restore, effort.poll);
  Table shift = ProtectedTable(*model.plan);
  for (const RestoreTrace& trace : traces) AddScaled(trace.moved, 1 / RowsOf(sample), shift);
  return shift;
}

/// The part of each value's variance between people that their reports explain.
Table Explained(const Model& model, const std::vector<Shares>& from_reports) {
  Table explained = ProtectedTable(*model.plan);
  for (size_t c = 0; c < explained.size(); ++c) {
    for (size_t v = 0; v < explained[c].size() && !from_reports[c].empty(); ++v) {
      const double share = model.columns[c].shares[v];
      const double between = share * (1 - share) / static_cast<double>(model.rows);
      explained[c][v] =
          between / (between + std::pow(from_reports[c][v].StandardError(), 2) + 1e-300);
    }
  }
  return explained;
}

/// The shares that the sample should be restored to. A sample differs from the whole by chance,
/// and its unbiased estimates show by how much.
Table Targets(const std::vector<Shares>& whole, const Table& explained,
              std::span<const Reports> sample, const Model& model) {
  const Plan& plan = *model.plan;
  Counter counter(EmptyTally(model.plan, {}));
  for (const Reports& reports : sample) counter.Add(reports);
  const std::vector<Shares> part = EstimateColumns(plan, counter.tally().Total());

  Table targets = ProtectedTable(plan);
  for (size_t c = 0; c < targets.size(); ++c) {
    for (size_t v = 0; v < targets[c].size(); ++v) {
      const double chance = part[c].empty() ? 0 : part[c][v].value - whole[c][v].value;
      targets[c][v] = std::max(0.0, model.columns[c].shares[v] + explained[c][v] * chance);
    }
  }
  return targets;
}

/// Minimizes the convex function whose gradient is (expected − target) shares. Its small ridge
/// keeps the weights finite where reports are too exact to be moved.
void MatchTargets(Table targets, const Table& explained, std::span<const Reports> sample,
                  const Effort& effort, Model& model) {
  const double rows = RowsOf(sample);
  std::vector<double> point;
  std::vector<double> curvature;
  for (size_t c = 0; c < targets.size(); ++c) {
    double sum = 0;
    for (double& target : targets[c]) sum += target = std::max(target, 0.0);
    for (size_t v = 0; v < targets[c].size(); ++v) {
      const double share = targets[c][v] /= sum;
      point.push_back(std::log(model.columns[c].weights[v]));
      curvature.push_back(rows * share * (1 - share) * (1 - explained[c][v]) + kRidge);
    }
  }
  const auto for_each_value = [&](auto visit) {
    for (size_t c = 0, i = 0; c < targets.size(); ++c) {
      for (size_t v = 0; v < targets[c].size(); ++v) visit(c, v, i++);
    }
  };
  const auto set_weights = [&](std::span<const double> at) {
    for_each_value([&](size_t c, size_t v, size_t i) {
      model.columns[c].weights[v] =
          std::exp(std::clamp(at[i], -kLargestLogWeight, kLargestLogWeight));
    });
  };
  const auto objective = [&](std::span<const double> at, std::span<double> gradient) {
    set_weights(at);
    const Expectation expectation = Expect(model, sample, effort);
    double value = rows * expectation.log_likelihood;
    for_each_value([&](size_t c, size_t v, size_t i) {
      value +=
          kRidge * at[i] * at[i] / 2 - rows * targets[c][v] * std::log(model.columns[c].weights[v]);
      gradient[i] = rows * (expectation.shares[c][v] - targets[c][v]) + kRidge * at[i];
    });
    return value;
  };
  Minimize(objective, curvature, {.iterations = 20, .gain = 1, .slope = 0.25}, point);
  set_weights(point);
}

}  // namespace

bool NeedsCalibration(const Plan& plan) {
  // Without reports, rows are drawn from the mixture as it was fitted.
  return (plan.preset().mixture() && !plan.questions.empty()) || !plan.schema.forbid.empty();
}

size_t CalibrationRows(const Plan& plan, uint64_t rows) {
  return std::min<size_t>(16 * BatchRows(plan), std::max<size_t>(65'536, rows / 16));
}

Expectation Expect(const Model& model, std::span<const Reports> reports, const Effort& effort) {
  const Tables tables(model);
  std::vector<Expectation> parts(reports.size());
  ParallelFor(
      effort.threads, parts.size(), [&](size_t i) { parts[i] = SumOver(tables, reports[i]); },
      effort.poll);
  Expectation mean{ProtectedTable(*model.plan)};
  const double rows = RowsOf(reports);
  for (const Expectation& part : parts) {
    AddScaled(part.shares, 1 / rows, mean.shares);
    mean.log_likelihood += part.log_likelihood / rows;
  }
  return mean;
}

void Calibrate(const Tally& tally, std::span<const Reports> sample, const Effort& effort,
               Model& model) {
  const bool joint = model.plan->preset().mixture();
  const bool has_rules = !model.plan->schema.forbid.empty();
  if (!NeedsCalibration(*model.plan) || RowsOf(sample) == 0) return;
  const std::vector<Shares> whole = EstimateColumns(*model.plan, tally.Total());
  const Table explained = Explained(model, whole);
  const Table targets =
      joint ? Targets(whole, explained, sample, model) : Expect(model, sample, effort).shares;
  if (joint) MatchTargets(targets, explained, sample, effort, model);
  for (int round = 0; has_rules && round < kRuleRounds; ++round) {
    Table aim = targets;
    AddScaled(ShiftByRules(model, sample, effort), -1, aim);
    MatchTargets(std::move(aim), explained, sample, effort, model);
  }
}

}  // namespace twofold
