#include "inspect/experiment/ranking.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "inspect/evaluate/figures.h"
#include "privacy/mechanism/distributions.h"

namespace twofold {

MeanInterval IntervalOfMean(std::span<const double> runs, double risk) {
  const auto count = static_cast<double>(runs.size());
  const double mean = Mean(runs);
  double squares = 0;
  for (const double value : runs) squares += (value - mean) * (value - mean);
  const double t = StudentUpperQuantile(count - 1, risk / 2);
  return {mean, t * std::sqrt(squares / (count - 1) / count)};
}

Ranking Rank(const std::vector<std::vector<double>>& scores) {
  std::vector<size_t> order(scores.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](size_t group) { return Mean(scores[group]); });
  Ranking ranking{.winner = order[0], .second = order[1]};
  const double pairs = static_cast<double>(scores.size() * (scores.size() - 1)) / 2;
  for (std::vector<double> gaps : scores) {
    for (size_t run = 0; run < gaps.size(); ++run) gaps[run] -= scores[ranking.winner][run];
    ranking.gaps.push_back(IntervalOfMean(gaps, 0.05 / pairs));
  }
  return ranking;
}

}  // namespace twofold
