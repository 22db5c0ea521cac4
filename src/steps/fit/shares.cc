#include "steps/fit/shares.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "steps/fit/gamma_posterior.h"

namespace twofold {
namespace {

void Normalize(std::vector<double>& shares) {
  const double sum = std::accumulate(shares.begin(), shares.end(), 0.0);
  for (double& share : shares) share /= sum;
}

const std::vector<GammaPosterior>& Concentrations() {
  static const std::vector<GammaPosterior> all = [] {
    std::vector<GammaPosterior> list;
    for (const double shape :
         {0.03, 0.06, 0.12, 0.25, 0.5, 1.0, 2.0, 4.0, 10.0, 30.0, 100.0, 1000.0}) {
      list.emplace_back(shape);
    }
    return list;
  }();
  return all;
}

/// How plausible a concentration is before any data: most real columns are about as uneven as
/// `usual`, and the long tails leave room for the others.
double LogPlausibility(double concentration, double usual) {
  const double distance = std::log(concentration / usual) / 0.8;
  return -1.5 * std::log1p(distance * distance / 2);
}

struct Candidate {
  PosteriorShares posterior;
  double log_evidence = 0;
};

/// The posterior under independent gamma priors with means `centre`, given that the shares sum to
/// one. Every prior's rate gains the same `tilt`, which Newton's method finds so that the posterior
/// means sum to one. The evidence includes the density of that sum at one, by the saddlepoint
/// approximation (Daniels, 1954).
Candidate Condition(const Shares& estimates, const std::vector<double>& errors,
                    const GammaPosterior& prior, const std::vector<double>& centre) {
  const size_t size = estimates.size();
  const double shape = prior.shape();
  Candidate result{{std::vector<double>(size), std::vector<double>(size)}};
  double tilt = 0;
  double low = -HUGE_VAL;
  double high = HUGE_VAL;
  for (int round = 0; round < 100; ++round) {
    double sum = 0;
    double variance = 0;
    double prior_variance = 0;
    result.log_evidence = tilt;
    for (size_t v = 0; v < size; ++v) {
      const double error = errors[v];
      const double rate = shape / centre[v];
      const auto at = prior.At(estimates[v].value / error - error * (tilt + rate));
      sum += result.posterior.means[v] = at.mean * error;
      variance += result.posterior.variances[v] = at.variance * error * error;
      prior_variance += centre[v] / rate;
      const double mode = at.mode * error;
      const double miss = at.mode - estimates[v].value / error;
      result.log_evidence +=
          shape * std::log(rate * mode) - (tilt + rate) * mode - miss * miss / 2 + at.log_width;
    }
    int sign = 0;  // std::lgamma would write it to a variable that threads share.
    result.log_evidence += std::log(prior_variance / variance) / 2 -
                           static_cast<double>(size) * lgamma_r(shape, &sign);
    if (std::abs(sum - 1) < std::max(1e-3 * std::sqrt(variance), 1e-13)) break;
    (sum > 1 ? low : high) = tilt;
    tilt += (sum - 1) / variance;
    if (!(tilt > low && tilt < high)) tilt = (low + high) / 2;
  }
  Normalize(result.posterior.means);
  return result;
}

/// What its neighbours suggest for each bin: like shares, or with `by_width` like densities.
std::vector<double> FromNeighbours(const std::vector<double>& shares, const Column& column,
                                   bool by_width) {
  const size_t bins = column.bin_count();
  const auto width = [&](size_t bin) {
    return by_width
               ? static_cast<double>(column.bins[bin + 1]) - static_cast<double>(column.bins[bin])
               : 1;
  };
  std::vector<double> centre = shares;
  for (size_t bin = 0; bin < bins; ++bin) {
    double mass = 0;
    double room = 0;
    for (size_t other = bin < 2 ? 0 : bin - 2; other < std::min(bins, bin + 3); ++other) {
      const double nearness = other == bin ? 0 : (other + 1 == bin || bin + 1 == other) ? 3 : 1;
      mass += nearness * shares[other];
      room += nearness * width(other);
    }
    centre[bin] = mass / room * width(bin);
  }
  for (double& share : centre) share += 0.01 / static_cast<double>(centre.size());
  Normalize(centre);
  return centre;
}

PosteriorShares Average(const std::vector<Candidate>& candidates) {
  const double best = std::ranges::max(candidates, {}, &Candidate::log_evidence).log_evidence;
  std::vector<double> weights;
  weights.reserve(candidates.size());
  for (const Candidate& candidate : candidates)
    weights.push_back(std::exp(candidate.log_evidence - best));
  Normalize(weights);
  const size_t size = candidates[0].posterior.means.size();
  PosteriorShares average{std::vector<double>(size), std::vector<double>(size)};
  for (size_t v = 0; v < size; ++v) {
    for (size_t i = 0; i < weights.size(); ++i) {
      average.means[v] += weights[i] * candidates[i].posterior.means[v];
    }
    for (size_t i = 0; i < weights.size(); ++i) {
      const double gap = candidates[i].posterior.means[v] - average.means[v];
      average.variances[v] += weights[i] * (candidates[i].posterior.variances[v] + gap * gap);
    }
  }
  return average;
}

}  // namespace

std::vector<double> ProjectOnSimplex(const Shares& estimates) {
  std::vector<double> shares;
  for (const Share& share : estimates) shares.push_back(share.value);
  std::vector<double> sorted = shares;
  std::ranges::sort(sorted, std::greater());
  double sum = 0;
  double level = 0;
  for (size_t i = 0; i < sorted.size(); ++i) {
    sum += sorted[i];
    const double candidate = (sum - 1) / static_cast<double>(i + 1);
    if (sorted[i] > candidate) level = candidate;
  }
  for (double& share : shares) share = std::max(0.0, share - level);
  Normalize(shares);
  return shares;
}

PosteriorShares ShrinkShares(const Shares& estimates, const Column& column, double rows) {
  const auto size = static_cast<double>(estimates.size());
  if (estimates.size() == 1) return {{1}, {0}};
  const std::vector<double> even(estimates.size(), 1 / size);
  const double usual = std::min(1.0, 2 / size + 0.05);
  // The noise depends on the shares, so a first round finds where to evaluate it.
  PosteriorShares posterior{ProjectOnSimplex(estimates)};
  for (const bool first_round : {true, false}) {
    std::vector<double> errors;
    for (size_t v = 0; v < estimates.size(); ++v) {
      const double one_person = estimates[v].sampling + estimates[v].present;
      const double share =
          std::clamp(posterior.means[v], std::min(one_person, 0.5), 1 - std::min(one_person, 0.5));
      // The estimates sum to one, so they hold one measurement fewer than there are values.
      const double variance = estimates[v].VarianceAt(share) * size / (size - 1);
      errors.push_back(std::sqrt(std::max(variance, 1e-6 / (rows * rows))));
    }
    std::vector<std::vector<double>> centres = {even};
    if (!first_round && column.bin_count() > 3) {
      centres.push_back(FromNeighbours(posterior.means, column, /*by_width=*/false));
      centres.push_back(FromNeighbours(posterior.means, column, /*by_width=*/true));
    }
    std::vector<Candidate> candidates;
    for (const std::vector<double>& centre : centres) {
      for (const GammaPosterior& prior : Concentrations()) {
        // A centre taken from the estimates must not be trusted as if it were known.
        if (&centre != centres.data() && (prior.shape() < 0.5 || prior.shape() > 30)) continue;
        candidates.push_back(Condition(estimates, errors, prior, centre));
        candidates.back().log_evidence +=
            LogPlausibility(prior.shape(), column.binned() ? 2 : usual);
      }
    }
    posterior = Average(candidates);
  }
  return posterior;
}

}  // namespace twofold
