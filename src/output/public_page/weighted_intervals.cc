// A weighted share is the unweighted one plus a shift. If the people in the weight's range r weigh
// m_r times the mean, the shift of a value v is the sum over r of (m_r − 1) · p(v, r). The tally
// has unbiased estimates of these joint shares, and the release has the m_r. Nothing measured how
// the weights within a range fall on the values, so their spread counts as chance.

#include "output/public_page/weighted_intervals.h"

#include <algorithm>
#include <cmath>

#include "base/fail.h"
#include "schema/encoder.h"

namespace twofold {
namespace {

/// The runs in which the pairs of column `c` were measured.
Runs RunsOf(const Tally& tally, size_t c) {
  const std::vector<Runs>& runs = tally.tables.strategy.runs;
  return c < runs.size() && !runs[c].empty() ? runs[c]
                                             : SingleRuns(tally.plan->schema.columns[c].size());
}

struct RelativeWeights {
  /// For each run of the weight's column, its mean over that of all rows.
  std::vector<double> means;
  /// The variance that remains within the runs, on the same scale.
  double spread = 0;
  /// The mean square of all weights, on the same scale.
  double square = 0;
};

RelativeWeights Relative(const WeightCounts& weights, const Column& column, const Runs& runs) {
  const Encoder encoder(column, {});
  std::vector<double> rows(RunCount(runs));
  RelativeWeights relative{std::vector<double>(rows.size())};
  double all_rows = 0;
  double total = 0;
  for (const auto& [weight, count] : weights.rows) {
    const auto many = static_cast<double>(count);
    const Code run = runs[encoder.Encode(fmt::to_string(weight)).value_or(runs.size() - 1)];
    rows[run] += many;
    relative.means[run] += many * weight;
    all_rows += many;
    total += many * weight;
    relative.square += many * weight * weight;
  }
  relative.square *= all_rows / (total * total);
  relative.spread = relative.square;
  for (size_t r = 0; r < rows.size(); ++r) {
    relative.means[r] = rows[r] > 0 ? relative.means[r] / rows[r] * all_rows / total : 1;
    relative.spread -= rows[r] / all_rows * relative.means[r] * relative.means[r];
  }
  relative.spread = std::max(relative.spread, 0.0);
  return relative;
}

}  // namespace

std::vector<Share::Interval> WeightedIntervals(const Tally& tally, size_t c, const Shares& plain,
                                               const WeightCounts& weights) {
  constexpr double kDeviations = 1.959964;
  const Schema& schema = tally.plan->schema;
  const std::optional<size_t> w = schema.Find(weights.name);
  if (!w || *w == c || !schema.columns[*w].coded()) return {};
  const Shares joint = EstimatePair(tally, c, *w);
  const Runs own = RunsOf(tally, c);
  const RelativeWeights relative = Relative(weights, schema.columns[*w], RunsOf(tally, *w));
  const size_t width = relative.means.size();
  if (joint.size() != RunCount(own) * width) return {};

  const auto share = [&](size_t v) { return std::clamp(plain[v].value, 1e-9, 1.0); };
  std::vector<double> of_run(RunCount(own));
  for (size_t v = 0; v < plain.size(); ++v) of_run[own[v]] += share(v);
  std::vector<Share::Interval> intervals;
  for (size_t v = 0; v < plain.size(); ++v) {
    double shift = 0;
    double variance = 0;
    for (size_t r = 0; r < width; ++r) {
      const Share& cell = joint[own[v] * width + r];
      shift += (relative.means[r] - 1) * cell.value;
      variance += std::pow((relative.means[r] - 1) * cell.StandardError(), 2);
    }
    // A bin has its part of its run's shift. How the run's weights fall on its bins is not known.
    const double part = share(v) / of_run[own[v]];
    const double unknown = relative.spread + (1 - part) * (relative.square - 1 - relative.spread);
    variance = part * part * variance + part * (1 - part) * shift * shift +
               unknown * share(v) * (1 - share(v)) / static_cast<double>(tally.rows());
    const auto [low, high] = plain[v].Interval95();
    const double middle = (low + high) / 2 + part * shift;
    const double reach = std::hypot((high - low) / 2, kDeviations * std::sqrt(variance));
    intervals.push_back(
        {std::clamp(middle - reach, 0.0, 1.0), std::clamp(middle + reach, 0.0, 1.0)});
  }
  return intervals;
}

}  // namespace twofold
