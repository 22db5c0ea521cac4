#include <algorithm>
#include <cmath>
#include <cstdio>
#include <map>

#include "core/fail.h"
#include "core/pipeline.h"
#include "core/random.h"
#include "model/minimize.h"
#include "model/mixture.h"
#include "model/model.h"
#include "model/tune.h"

namespace twofold {
namespace {

const size_t kClasses = Tune("K", 16);

// The prior's spread is searched in steps of this factor, up and down from the first guess.
const double kFirstSpread = Tune("S0", 1.2);
constexpr double kSpreadStep = 1.6;
constexpr int kLowestStep = -5;
constexpr int kHighestStep = 3;

double SpreadAt(double step) { return kFirstSpread * std::pow(kSpreadStep, step); }

/// Fits one mixture. The start is random only to tell the classes apart, so its seed is public.
std::vector<double> FitMixture(MixtureLoss& loss, double spread, uint64_t seed, int iterations,
                               std::vector<double> point = {}) {
  const double jitter =
      point.empty() ? std::min(spread, 1.0) : std::min(spread, 1.0) * Tune("JIT", 0.2);
  if (point.empty()) point = loss.Origin();
  RandomStream random(Key(Key::Bytes{}), seed);
  for (size_t i = 0; i < loss.by_class().size(); ++i)
    point[i] += jitter * (2 * random.Uniform() - 1);
  int evals = 0;
  double last = 0;
  const auto objective = [&](std::span<const double> at, std::span<double> gradient) {
    ++evals;
    return last = loss.Evaluate(at, spread, gradient);
  };
  Minimize(objective, loss.Curvature(spread), {iterations, Tune("GAIN", 0.05)}, point);
  if (Tune("V", 0) > 0)
    std::fprintf(stderr, "spread %.2f evals %d loss %.1f\n", spread, evals, last);
  return point;
}

/// The spread with which a fit to one fold best predicts the other. A fixed one would invent
/// relations in some tables and blur them in others.
double ChooseSpread(const FoldedMoments& moments, const Effort& effort) {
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
      MixtureLoss loss(moments.folds[fold], kClasses);
      trial.points[fold] =
          FitMixture(loss, SpreadAt(step), fold, Tune("IT1", 100), trial.points[fold]);
      errors[fold] = MixtureLoss(moments.folds[1 - fold], kClasses).PairError(trial.points[fold]);
    };
    ParallelFor(effort.threads, 2, fit_fold, effort.poll);
    trial.error = errors[0] + errors[1];
    if (Tune("V", 0) > 0) std::fprintf(stderr, "  cv %.2f\n", trial.error);
    return (trials[step] = std::move(trial)).error;
  };
  const double first = error_at(0);
  const int direction = error_at(1) < first ? 1 : -1;
  int best = std::max(direction, 0);
  while (best > kLowestStep && best < kHighestStep && error_at(best + direction) < error_at(best)) {
    best += direction;
  }
  if (best == kLowestStep || best == kHighestStep) return SpreadAt(best);
  // The lowest point of the parabola through the best step and its neighbours.
  const double down = error_at(best - 1) - error_at(best);
  const double up = error_at(best + 1) - error_at(best);
  return SpreadAt(best + (down + up > 0 ? (down - up) / (down + up) / 2 : 0));
}

/// Pools fits from several starts. They agree on pairs, and their chance differences in
/// everything else average out.
void AddClasses(const FoldedMoments& moments, const Effort& effort, Model& model) {
  const double spread = ChooseSpread(moments, effort) * Tune("SM", 1);
  const size_t starts = Tune("STARTS", 2);
  std::vector<MixtureLoss> fits(starts, MixtureLoss(moments.all, kClasses));
  const auto fit = [&](size_t start) {
    (void)fits[start].PairError(FitMixture(fits[start], spread, 2 + start, Tune("IT2", 300)));
  };
  ParallelFor(effort.threads, starts, fit, effort.poll);

  model.class_shares.clear();
  for (const MixtureLoss& one : fits) {
    for (const double share : one.class_shares())
      model.class_shares.push_back(share / static_cast<double>(starts));
  }
  for (const Moments::Variable& variable : moments.all.variables) {
    ColumnModel& column = model.columns[variable.column];
    const bool kept = !model.plan->schema.columns[variable.column].is_protected();
    for (size_t v = 0; v < variable.size; ++v) {
      double share = 0;
      for (const MixtureLoss& one : fits) {
        const double* row = &one.by_class()[(variable.offset + v) * kClasses];
        column.by_class.insert(column.by_class.end(), row, row + kClasses);
        share += one.shares()[variable.offset + v] / static_cast<double>(starts);
      }
      if (!kept) column.shares[v] = std::lerp(column.shares[v], share, Tune("BLEND", 0));
    }
  }
}

}  // namespace

Model Fit(const Tally& tally, const Effort& effort) {
  if (tally.rows() == 0) FailInput("there are no reports to fit a model to.");
  const Plan& plan = *tally.plan;
  const bool joint = plan.budget.method == Method::kJoint;
  std::vector<Shares> estimates = EstimateColumns(plan, tally.Total(), Using::kFirstReports);
  Model model{.plan = tally.plan,
              .rows = tally.rows(),
              .columns = std::vector<ColumnModel>(estimates.size())};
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
    column.weights.assign(declared.size(), 1);
  };
  ParallelFor(effort.threads, estimates.size(), fit_column, effort.poll);

  if (joint) {
    const FoldedMoments moments = MeasureMoments(tally, posteriors);
    if (!moments.all.pairs.empty()) AddClasses(moments, effort, model);
  }
  for (ColumnModel& column : model.columns) {
    if (!column.by_class.empty()) continue;
    for (const double share : column.shares)
      column.by_class.insert(column.by_class.end(), model.classes(), share);
  }
  return model;
}

}  // namespace twofold
