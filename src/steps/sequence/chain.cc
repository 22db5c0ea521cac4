#include "steps/sequence/chain.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/vectorized.h"

namespace twofold {
namespace {

constexpr double kMostEffect = 25;

/// Writes the sum of the `size` rows of a square matrix, each times its weight.
TWOFOLD_VECTORIZED void Combine(const double* __restrict matrix, const double* __restrict weights,
                                size_t size, double* __restrict sum) {
  std::fill_n(sum, size, 0);
  for (size_t i = 0; i < size; ++i) {
    for (size_t j = 0; j < size && weights[i] != 0; ++j)
      sum[j] += weights[i] * matrix[i * size + j];
  }
}

TWOFOLD_VECTORIZED void AddProducts(double scale, const double* __restrict down,
                                    const double* __restrict across, size_t size,
                                    double* __restrict matrix) {
  for (size_t i = 0; i < size; ++i) {
    const double factor = scale * down[i];
    for (size_t j = 0; j < size && factor != 0; ++j) matrix[i * size + j] += factor * across[j];
  }
}

/// The same as Combine, for a matrix of ones that has `repeats` on its diagonal.
void CombineRepeats(const double* repeats, const double* weights, size_t size, double* sum) {
  const double all = std::accumulate(weights, weights + size, 0.0);
  for (size_t j = 0; j < size; ++j)
    sum[j] = std::max(all - weights[j], 0.0) + weights[j] * repeats[j];
}

}  // namespace

void Chains::SetFactors(const float* effects) {
  const size_t size = codes_of_column_;
  const size_t known = effects == nullptr ? factors_.size() : 0;
  factors_.resize(transitions_.size());
  for (size_t s = known; s < factors_.size(); ++s) {
    const auto& [role, allowed] = transitions_[s];
    auto& [by_previous, by_next, people] = factors_[s];
    by_previous.assign(dense_ ? size * size : size, 1);
    for (size_t i = 0; i < by_previous.size(); ++i) {
      if (!allowed.empty() && allowed[i] == 0) {
        by_previous[i] = 0;
      } else if (effects != nullptr) {
        const double effect =
            effects[last_term_ + (role * ListsOfRole() + i / size) * padded_ + i % size];
        by_previous[i] = std::exp(std::clamp(effect, -kMostEffect, kMostEffect));
      }
    }
    by_next = by_previous;
    for (size_t i = 0; dense_ && i < by_next.size(); ++i)
      by_next[i] = by_previous[i % size * size + i / size];
    people.assign(by_previous.size(), 0);
  }
}

double Chains::Backward(size_t first, size_t rows, float* chances) {
  const size_t size = codes_of_column_;
  ahead_.resize(rows * size);
  later_.resize(rows * size);
  std::fill_n(&later_[(rows - 1) * size], size, 1);
  double logarithm = 0;
  for (size_t j = rows; j-- > 0;) {
    double* ahead = &ahead_[j * size];
    double total = 0;
    for (size_t v = 0; v < size; ++v)
      total += ahead[v] = chances[j * padded_ + v] * later_[j * size + v];
    if (!(total > 1e-300)) return -HUGE_VAL;
    logarithm += std::log(total);
    for (size_t v = 0; v < size; ++v) ahead[v] /= total;
    if (j == 0) break;
    const double* factors = factors_[steps_[first + j]].by_next.data();
    (dense_ ? Combine : CombineRepeats)(factors, ahead, size, &later_[(j - 1) * size]);
  }
  return logarithm;
}

void Chains::Forward(size_t first, size_t rows, float* chances) {
  const size_t size = codes_of_column_;
  scratch_.resize(2 * size);
  double* const before = scratch_.data();
  double* const now = before + size;
  std::copy_n(ahead_.begin(), size, now);
  for (size_t j = 0; j < rows; ++j) {
    if (j > 0) {
      Factors& factors = factors_[steps_[first + j]];
      const double* ahead = &ahead_[j * size];
      for (size_t u = 0; u < size; ++u)
        before[u] = now[u] > 0 ? now[u] / later_[(j - 1) * size + u] : 0;
      (dense_ ? Combine : CombineRepeats)(factors.by_previous.data(), before, size, now);
      if (dense_) AddProducts(people_[first], before, ahead, size, factors.people.data());
      for (size_t v = 0; v < size; ++v) {
        if (!dense_) factors.people[v] += people_[first] * before[v] * ahead[v];
        now[v] *= ahead[v];
      }
    }
    std::copy_n(now, size, chances + j * padded_);
  }
}

bool Chains::EndParent(std::span<const uint32_t> steps) {
  const size_t first = starts_.back();
  starts_.push_back(static_cast<uint32_t>(rows()));
  steps_.push_back(0);
  steps_.insert(steps_.end(), steps.begin(), steps.end());
  const std::span<float> prior(&prior_[first * padded_], (rows() - first) * padded_);
  std::vector<float> possible(prior.size());
  std::ranges::transform(prior, possible.begin(),
                         [](float logarithm) { return logarithm > -1e30F ? 1.0F : 0.0F; });
  SetFactors(nullptr);
  if (std::isfinite(Backward(first, rows() - first, possible.data()))) return true;
  std::ranges::fill(prior, 0);
  std::fill(people_.begin() + static_cast<ptrdiff_t>(first), people_.end(), 0);
  return false;
}

void Chains::Locate(const Grids& terms) {
  FitRows::Locate(terms);
  last_term_ = terms.start(terms.count() - 1);
}

double Chains::Expect(float power, const float* effects, float* expected, float* variances) {
  if (!linked_) return FitRows::Expect(power, effects, expected, variances);
  thread_local Aligned<float> chances;
  chances.resize(PaddedRows(rows()) * padded_);
  double logarithm = 0;
  for (size_t first = 0; first < rows(); first += kTilePeople)
    logarithm += WeighValues(TileAt(first, power, effects), &chances[first * padded_]);
  SetFactors(effects);
  for (size_t p = 0; p + 1 < starts_.size(); ++p) {
    const size_t first = starts_[p];
    const size_t count = starts_[p + 1] - first;
    if (count == 1 || people_[first] == 0) continue;
    const double own = Backward(first, count, &chances[first * padded_]);
    // The search has gone so far that chances vanish. It takes a shorter step.
    if (!std::isfinite(own)) return HUGE_VAL;
    logarithm += people_[first] * own;
    Forward(first, count, &chances[first * padded_]);
  }
  for (size_t first = 0; first < rows(); first += kTilePeople)
    AddExpected(TileAt(first, power, effects), &chances[first * padded_], expected, variances);
  const size_t size = codes_of_column_;
  for (size_t s = 0; s < factors_.size(); ++s) {
    for (size_t i = 0; i < factors_[s].people.size(); ++i) {
      const size_t place =
          last_term_ + (transitions_[s].role * ListsOfRole() + i / size) * padded_ + i % size;
      const auto people = static_cast<float>(factors_[s].people[i] * factors_[s].by_previous[i]);
      expected[place] += people;
      if (variances != nullptr) variances[place] += people / 2;
    }
  }
  return logarithm;
}

void Chains::Draw(const DrawStep& step, bool only_first, size_t previous, RandomStream& random,
                  Code* values) {
  Locate(step.regression.terms);
  Aligned<float> chances(PaddedRows(rows()) * padded_);
  for (size_t first = 0; first < rows(); first += kTilePeople)
    WeighValues(TileAt(first, step.regression.power, step.regression.effects.data()),
                &chances[first * padded_]);
  SetFactors(linked_ ? step.regression.effects.data() : nullptr);
  const KnownCodes known = Known();
  const size_t size = codes_of_column_;
  Aligned<float> debts(step.balance.tables.size());
  Aligned<float> own(padded_);
  std::vector<uint32_t> places;
  for (size_t p = 0; p + 1 < starts_.size(); ++p) {
    const size_t first = starts_[p];
    const size_t count = starts_[p + 1] - first;
    const bool possible =
        people_[first] > 0 && std::isfinite(Backward(first, count, &chances[first * padded_]));
    if (!possible) std::fill_n(values + first, count, kNoCode);
    for (size_t j = 0; possible && j < (only_first ? 1 : count); ++j) {
      const double* ahead = &ahead_[j * size];
      const size_t u = j > 0 ? values[first + j - 1] : 0;
      for (size_t v = 0; v < size; ++v) {
        double chance = ahead[v];
        if (j > 0) {
          const std::vector<double>& factors = factors_[steps_[first + j]].by_previous;
          chance *= (dense_   ? factors[u * size + v]
                     : u == v ? factors[v]
                              : 1) /
                    later_[(j - 1) * size + u];
        }
        own[v] = static_cast<float>(chance);
      }
      if (dense_ && j > 0) codes_[previous][first + j] = static_cast<Code>(u);
      step.balance.tables.Locate(known, first + j, 1, places);
      const auto bits = random.Next<uint32_t>();
      DrawValues(1, padded_, own.data(), {debts.data(), places, step.balance.lean}, &bits,
                 values + first + j);
    }
  }
}

}  // namespace twofold
