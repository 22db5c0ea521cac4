#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "base/fail.h"
#include "base/pipeline.h"
#include "base/waiting.h"
#include "privacy/random/random.h"
#include "schema/masks.h"
#include "steps/fit/fitted_model.h"
#include "steps/fit/measure.h"
#include "steps/fit/minimize.h"
#include "steps/fit/mixture_loss.h"
#include "steps/fit/tuning.h"

namespace twofold {
namespace {

constexpr Stopping kTrialFit = {.iterations = tuning::kTrialIterations, .gain = tuning::kLeastGain};
constexpr Stopping kFinalFit = {.iterations = tuning::kFinalIterations, .gain = tuning::kLeastGain};

double ScaleAt(double step) { return tuning::kFirstScale * std::pow(tuning::kScaleStep, step); }

/// Fits one mixture, from near `point` if there is one. The start is random only to tell the
/// classes apart, so its seed is public.
std::vector<double> FitMixture(MixtureLoss& loss, double scale, uint64_t seed, Stopping stopping,
                               std::vector<double> point = {}) {
  const double jitter = std::min(scale, 1.0) * (point.empty() ? 1 : 0.2);
  if (point.empty()) point = loss.Origin();
  RandomStream random(Key(Key::Bytes{}), seed);
  for (size_t i = 0; i < loss.state().by_class.size(); ++i) {
    point[i] += jitter * (2 * random.Uniform() - 1);
  }
  const auto objective = [&](std::span<const double> at, std::span<double> gradient) {
    // One fit of a wide table takes seconds.
    WhileWaiting::Check();
    return loss.Evaluate(at, scale, gradient);
  };
  Minimize(objective, loss.Curvature(scale), stopping, point);
  return point;
}

/// The prior scale with which a fit to one fold best predicts the other. A fixed one would invent
/// relations in some tables and blur them in others.
double ChooseScale(const FoldedMoments& moments, const Executor& executor) {
  struct Trial {
    std::array<std::vector<double>, 2> points;
    double error = 0;
  };
  std::map<int, Trial> trials;
  const auto error_at = [&](int step) {
    if (const auto found = trials.find(step); found != trials.end()) return found->second.error;
    Trial trial = step == 0 ? Trial() : trials.at(step > 0 ? step - 1 : step + 1);
    std::array<double, 2> errors{};
    const auto fit_fold = [&](size_t fold) {
      MixtureLoss loss(moments.folds[fold], tuning::kClasses);
      trial.points[fold] =
          FitMixture(loss, tuning::kFoldScale * ScaleAt(step), fold, kTrialFit, trial.points[fold]);
      errors[fold] =
          MixtureLoss(moments.folds[1 - fold], tuning::kClasses).TableError(trial.points[fold]);
    };
    executor.ForEach(2, fit_fold);
    trial.error = errors[0] + errors[1] + tuning::kStepPenalty * step * step;
    return (trials[step] = std::move(trial)).error;
  };
  const double first = error_at(0);
  const int direction = error_at(-1) < first ? -1 : 1;
  int best = std::min(direction, 0);
  while (best > tuning::kLowestStep && best < tuning::kHighestStep &&
         error_at(best + direction) < error_at(best)) {
    best += direction;
  }
  if (best == tuning::kLowestStep || best == tuning::kHighestStep) return ScaleAt(best);
  // The lowest point of the parabola through the best step and its neighbours.
  const double down = error_at(best - 1) - error_at(best);
  const double up = error_at(best + 1) - error_at(best);
  return ScaleAt(best + (down + up > 0 ? (down - up) / (down + up) / 2 : 0));
}

/// The mixture also learns of a column's shares through its relations, but it cannot match
/// everything. So the shares move part of the way to its own, and less than a standard error.
void BlendShares(const std::vector<double>& fitted, double part, ColumnModel& column) {
  for (size_t v = 0; v < fitted.size(); ++v) {
    const double reach = column.standard_errors[v];
    column.shares[v] += part * std::clamp(fitted[v] - column.shares[v], -reach, reach);
  }
  const double sum = std::accumulate(column.shares.begin(), column.shares.end(), 0.0);
  for (double& share : column.shares) share /= sum;
}

/// Pools fits from several starts. They agree on pairs, and their chance differences in
/// everything else average out.
void AddClasses(const FoldedMoments& moments, const Executor& executor, FittedModel& model) {
  const double scale = ChooseScale(moments, executor);
  const auto signals = std::span(tuning::kSignalsToDouble)
                           .first(tuning::kSignalsToDouble.size() - model.plan->curated());
  const size_t classes = tuning::kClasses
                         << (std::ranges::upper_bound(signals, moments.signal) - signals.begin());
  const int is_long = model.rows > tuning::kLongTable;
  const size_t in_all = tuning::kPooledClasses >> (is_long + (model.rows > tuning::kVeryLongTable));
  const size_t starts = std::clamp<size_t>(in_all / classes, 1, tuning::kPooledFits >> is_long);
  std::vector<MixtureLoss> fits(starts, MixtureLoss(moments.all, classes));
  const auto fit = [&](size_t start) {
    (void)fits[start].TableError(FitMixture(fits[start], scale, 2 + start, kFinalFit));
  };
  executor.ForEach(starts, fit);

  const double each = 1 / static_cast<double>(starts);
  model.class_shares.clear();
  for (const MixtureLoss& one : fits) {
    for (const double share : one.state().class_shares) model.class_shares.push_back(share * each);
  }
  // The cheapest way for a mixture to empty a forbidden cell is to lose the rare value that it has.
  std::vector<bool> in_rules(model.columns.size());
  for (const ForbidRule& rule : model.plan->schema.forbid) {
    for (const ColumnCodes& term : rule.terms) in_rules[term.column] = true;
  }
  for (const Moments::Variable& variable : moments.all.variables) {
    ColumnModel& column = model.columns[variable.column];
    std::vector<double> fitted(variable.size);
    for (size_t v = 0; v < variable.size; ++v) {
      for (const MixtureLoss& one : fits) {
        const double* row = &one.state().by_class[(variable.offset + v) * classes];
        column.by_class.insert(column.by_class.end(), row, row + classes);
        fitted[v] += one.state().shares[variable.offset + v] * each;
      }
    }
    if (in_rules[variable.column]) continue;
    const bool counted =
        model.plan->curated() && !model.plan->schema.columns[variable.column].binned();
    BlendShares(fitted,
                std::lerp(tuning::kShrinkageToMixture, 1.0, counted ? 1 : variable.in_groups),
                column);
  }
}

}  // namespace

std::vector<Regression> EmptyRegressions(const Schema& schema) {
  std::vector<Regression> regressions;
  for (const size_t c : DrawOrder(schema)) {
    if (schema.columns[c].level == RecordLevel::kUnit) regressions.push_back({c});
  }
  return regressions;
}

FittedModel Fit(const Tally& tally, const Executor& executor) {
  if (tally.rows() == 0) FailInput("there are no reports to fit a model to.");
  const Plan& plan = *tally.plan;
  const bool joint = plan.preset().mixture();
  std::vector<Shares> estimates = EstimateColumns(tally, Using::kFirstReports);
  FittedModel model{.plan = tally.plan,
                    .rows = tally.rows(),
                    .columns = std::vector<ColumnModel>(estimates.size()),
                    .regressions = EmptyRegressions(plan.schema),
                    .strategy = tally.tables.strategy};
  std::vector<PosteriorShares> posteriors(estimates.size());
  const auto fit_column = [&](size_t c) {
    const Column& declared = plan.schema.columns[c];
    if (!declared.coded()) return;
    if (estimates[c].empty()) {
      // Nobody was asked: any share is possible.
      estimates[c].assign(declared.size(),
                          {1.0 / static_cast<double>(declared.size()), 0.25, 0.25});
    }
    ColumnModel& column = model.columns[c];
    if (joint)
      posteriors[c] = ShrinkShares(estimates[c], declared, static_cast<double>(tally.rows()));
    column.shares = joint ? posteriors[c].means : ProjectOnSimplex(estimates[c]);
    for (const Share& share : estimates[c]) column.standard_errors.push_back(share.StandardError());
  };
  executor.ForEach(estimates.size(), fit_column);

  if (joint) {
    const FoldedMoments moments = MeasureMoments(tally, posteriors);
    if (!moments.all.variables.empty()) AddClasses(moments, executor, model);
  }
  model.measured = MeasureTables(tally, model.columns);
  for (ColumnModel& column : model.columns) {
    if (!column.by_class.empty()) continue;
    for (const double share : column.shares)
      column.by_class.insert(column.by_class.end(), model.classes(), share);
  }
  return model;
}

}  // namespace twofold
