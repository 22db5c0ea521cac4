#include "plan/sampled_questions.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

#include "plan/noise.h"

namespace twofold {
namespace {

constexpr size_t kMaxPairSize = 1024;
constexpr size_t kMaxPairs = 2048;
constexpr double kWeightScale = 1 << 20;

struct Pair {
  size_t first;
  size_t second;
  size_t size;
};

/// The pairs worth asking. If there are too many, those of nearby columns.
std::vector<Pair> CandidatePairs(const Schema& schema, std::span<const size_t> columns) {
  std::vector<Pair> pairs;
  for (size_t gap = 1; gap < columns.size() && pairs.size() < kMaxPairs; ++gap) {
    for (size_t i = 0; i + gap < columns.size(); ++i) {
      const size_t size =
          schema.columns[columns[i]].size() * schema.columns[columns[i + gap]].size();
      if (size <= kMaxPairSize) pairs.push_back({columns[i], columns[i + gap], size});
    }
  }
  std::ranges::sort(pairs, {}, [](const Pair& p) { return std::tie(p.first, p.second); });
  return pairs;
}

/// How many people it takes to learn through this channel what one exact answer tells, for a
/// column whose values are equally common.
double Inflation(const Channel& channel, size_t values) {
  const double share = 1.0 / static_cast<double>(values);
  return NoiseOf(channel, values).Total(share) / (share * (1 - share));
}

/// How many single columns to ask of each person, or 1 for one question that may be a pair: the
/// choice with the least error in a typical two-way table.
size_t QuestionsPerPerson(const Schema& schema, std::span<const size_t> columns,
                          const std::vector<Pair>& pairs, Epsilon epsilon) {
  if (columns.size() < 2 || epsilon.value() <= 2) return 1;
  const auto size_of = [&](size_t c) { return static_cast<uint32_t>(schema.columns[c].size()); };
  const auto count = static_cast<double>(columns.size());
  // Errors are geometric means over pairs, which a few huge columns cannot dominate.
  double best = 0;
  for (const Pair& pair : pairs) {
    best += std::log(Inflation(Channel::BestSubset(pair.size, epsilon), pair.size));
  }
  const double all_pairs = count * (count - 1) / 2;
  const bool pairs_suffice =
      static_cast<double>(pairs.size()) >= std::min<double>(all_pairs / 2, kMaxPairs);
  best = pairs_suffice ? best / static_cast<double>(pairs.size())
                       : std::numeric_limits<double>::infinity();
  size_t chosen = 1;
  const size_t most = std::min(columns.size(), static_cast<size_t>(epsilon.value()));
  for (size_t q = 2; q <= most; ++q) {
    const auto asked = static_cast<double>(q);
    double error = -std::log(asked * (asked - 1) / 2);
    for (const size_t c : columns) {
      const Channel channel = Channel::BestSubset(size_of(c), Epsilon(epsilon.value() / asked));
      error += 2 * std::log(Inflation(channel, size_of(c))) / count;
    }
    if (error < best) std::tie(best, chosen) = std::pair(error, q);
  }
  return chosen;
}

/// The share of people who answer a single column. With little budget, shares are all that can be
/// learnt, and a single column tells them best.
double SingleShare(Epsilon epsilon) { return std::clamp((4 - epsilon.value()) / 6, 0.0, 0.5); }

void AddAlone(std::vector<size_t> columns, size_t size, double share, Epsilon epsilon, Plan& plan) {
  if (share <= 0) return;
  plan.forms.push_back({.weight = static_cast<uint32_t>(std::ceil(share * kWeightScale)),
                        .ask = 1,
                        .questions = {static_cast<uint32_t>(plan.questions.size())}});
  plan.questions.push_back({std::move(columns), Channel::BestSubset(size, epsilon)});
}

}  // namespace

void AddSampledQuestions(std::span<const size_t> columns, Epsilon epsilon, Plan& plan) {
  const Schema& schema = plan.schema;
  const std::vector<Pair> pairs = CandidatePairs(schema, columns);
  const size_t ask = QuestionsPerPerson(schema, columns, pairs, epsilon);
  if (ask > 1 || pairs.empty()) {
    Form& form = plan.forms.emplace_back(Form{.ask = static_cast<uint32_t>(ask)});
    const Epsilon each(epsilon.value() / static_cast<double>(ask));
    for (const size_t c : columns) {
      form.questions.push_back(plan.questions.size());
      plan.questions.push_back({{c}, Channel::BestSubset(schema.columns[c].size(), each)});
    }
    return;
  }

  // A column that lacks some of its pairs is asked alone that much more often.
  std::vector<double> partners(schema.columns.size());
  for (const Pair& pair : pairs) {
    ++partners[pair.first];
    ++partners[pair.second];
  }
  const double most = std::ranges::max(partners);
  const auto count = static_cast<double>(columns.size());
  const double single = SingleShare(epsilon);
  for (const size_t c : columns) {
    const double share = (single + (1 - single) * (1 - partners[c] / most)) / count;
    AddAlone({c}, schema.columns[c].size(), share, epsilon, plan);
  }
  for (const Pair& pair : pairs) {
    AddAlone({pair.first, pair.second}, pair.size, (1 - single) * 2 / (count * most), epsilon,
             plan);
  }
}

}  // namespace twofold
