#include "steps/plan/sampled_questions.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "steps/plan/group_questions.h"
#include "steps/plan/noise.h"

namespace twofold {
namespace {

constexpr size_t kMaxPairSize = 1024;
constexpr size_t kMaxPairs = 2048;
// With more columns, several pairs for each person would give too many crossings to count.
constexpr size_t kMaxMatchedColumns = 32;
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

/// What each person is asked: `count` single columns, or `count` pairs.
struct Shape {
  bool pairs = false;
  size_t count = 1;
  /// How many two-way tables one person fills in, counted in exact answers.
  double worth = 0;
};

/// Inflations are averaged geometrically, so that a few huge columns cannot decide. A table of two
/// columns that were asked apart has the noise of both and, in its margins, that of each again:
/// the third power accounts for it. A pair's margins likewise raise its power a little.
Shape BestShape(const Schema& schema, std::span<const size_t> columns,
                const std::vector<Pair>& pairs, Epsilon epsilon) {
  const auto size_of = [&](size_t c) { return static_cast<uint32_t>(schema.columns[c].size()); };
  const size_t all_pairs = columns.size() * (columns.size() - 1) / 2;
  const bool pairs_suffice = !pairs.empty() && pairs.size() >= std::min(all_pairs / 2, kMaxPairs);
  const bool matchable = pairs.size() == all_pairs && columns.size() <= kMaxMatchedColumns;
  Shape best{.pairs = !pairs.empty()};
  if (epsilon.value() <= 2) return best;
  const auto consider = [&](Shape shape) {
    if (shape.worth > best.worth * (1 + 1e-6)) best = shape;
  };
  const size_t most = std::min(columns.size(), static_cast<size_t>(epsilon.value()));
  for (size_t count = 2; count <= most; ++count) {
    const auto q = static_cast<double>(count);
    double apart = 0;
    for (const size_t c : columns) {
      const Channel channel = Channel::BestSubset(size_of(c), Epsilon(epsilon.value() / q));
      apart += std::log(Inflation(channel, size_of(c))) / static_cast<double>(columns.size());
    }
    consider({false, count, q * (q - 1) / 2 * std::exp(-3 * apart)});
  }
  const size_t most_pairs = matchable ? std::min(columns.size() / 2, most) : pairs_suffice ? 1 : 0;
  for (size_t count = 1; count <= most_pairs; ++count) {
    const auto q = static_cast<double>(count);
    double together = 0;
    double apart = 0;
    for (const Pair& pair : pairs) {
      const Channel channel = Channel::BestSubset(pair.size, Epsilon(epsilon.value() / q));
      together += std::log(Inflation(channel, pair.size));
      apart += std::log(Inflation(channel, size_of(pair.first)) *
                        Inflation(channel, size_of(pair.second))) /
               2;
    }
    const auto mean = [&](double sum) { return std::exp(sum / static_cast<double>(pairs.size())); };
    consider({true, count, q / mean(1.25 * together) + 2 * q * (q - 1) / mean(3 * apart)});
  }
  return best;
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

void AddSingles(std::span<const size_t> columns, size_t ask, Epsilon each, Plan& plan) {
  Form& form = plan.forms.emplace_back(Form{.ask = static_cast<uint32_t>(ask)});
  for (const size_t c : columns) {
    form.questions.push_back(plan.questions.size());
    plan.questions.push_back({{c}, Channel::BestSubset(plan.schema.columns[c].size(), each)});
  }
}

/// One form for each round of a round robin: its pairs share no column, and every pair is in one.
void AddRounds(std::span<const size_t> columns, size_t ask, Epsilon each, Plan& plan) {
  const size_t rounds = (columns.size() - 1) | 1;
  for (size_t round = 0; round < rounds; ++round) {
    Form& form = plan.forms.emplace_back(Form{.ask = static_cast<uint32_t>(ask)});
    for (size_t i = 0; i < rounds; ++i) {
      const size_t mirror = (rounds + round - i) % rounds;
      const size_t j = mirror == i ? rounds : mirror;
      if (j < i || j == columns.size()) continue;
      const size_t size =
          plan.schema.columns[columns[i]].size() * plan.schema.columns[columns[j]].size();
      form.questions.push_back(plan.questions.size());
      plan.questions.push_back({{columns[i], columns[j]}, Channel::BestSubset(size, each)});
    }
  }
}

void AddOneQuestion(std::span<const size_t> columns, const std::vector<Pair>& pairs,
                    Epsilon epsilon, Plan& plan) {
  const Schema& schema = plan.schema;
  std::vector<double> partners(schema.columns.size());
  for (const Pair& pair : pairs) {
    ++partners[pair.first];
    ++partners[pair.second];
  }
  // A column's error grows with its values over the root of its people, so their sum is least
  // with people in proportion to values^(2/3). A huge column stays noisy whatever it gets.
  const auto need = [&](size_t c) {
    return std::pow(std::min(static_cast<double>(schema.columns[c].size()), 32.0), 2.0 / 3);
  };
  double total_need = 0;
  for (const size_t c : columns) total_need += need(c);
  const double most = std::ranges::max(partners);
  const double single = SingleShare(epsilon);
  for (const size_t c : columns) {
    // A column that lacks some of its pairs is asked alone that much more often.
    const double lacking = (1 - partners[c] / most) / static_cast<double>(columns.size());
    AddAlone({c}, schema.columns[c].size(), single * need(c) / total_need + (1 - single) * lacking,
             epsilon, plan);
  }
  const double pair_share = (1 - single) * 2 / (static_cast<double>(columns.size()) * most);
  for (const Pair& pair : pairs) {
    AddAlone({pair.first, pair.second}, pair.size, pair_share, epsilon, plan);
  }
}

void AddSinglesOrPairs(std::span<const size_t> columns, Epsilon epsilon, Plan& plan) {
  const std::vector<Pair> pairs = plan.budget.question_columns == 1
                                      ? std::vector<Pair>()
                                      : CandidatePairs(plan.schema, columns);
  const Shape shape = BestShape(plan.schema, columns, pairs, epsilon);
  const Epsilon each(epsilon.value() / static_cast<double>(shape.count));
  if (!shape.pairs) {
    AddSingles(columns, shape.count, each, plan);
  } else if (shape.count > 1) {
    AddRounds(columns, shape.count, each, plan);
  } else {
    AddOneQuestion(columns, pairs, epsilon, plan);
  }
}

/// Asks some of the units about one of the `steps` between their rows each. A unit with one row has
/// nothing to tell of those, so they get less than a curator gives them.
void AddStepQuestions(std::span<const size_t> columns, std::span<const size_t> steps,
                      Epsilon epsilon, Plan& plan) {
  // Chosen with `bench/linked.py`.
  constexpr double kOfCuratorsShare = 0.35;
  const std::vector<Column>& all = plan.schema.columns;
  double claims = 0;
  for (const size_t c : steps) claims += all[c].worth;
  double roots = 0;
  double of_pairs = 0;
  for (const size_t c : columns) {
    const double root = std::cbrt(static_cast<double>(all[c].size()));
    of_pairs += root * std::exchange(roots, roots + root);
  }
  const double share = kOfCuratorsShare * claims / (claims + of_pairs);
  double weights = 0;
  for (const Form& form : plan.forms) weights += form.weight;
  for (Form& form : plan.forms)
    form.weight =
        static_cast<uint32_t>(std::ceil(form.weight * (1 - share) * kWeightScale / weights));
  for (const size_t c : steps)
    AddAlone({c}, all[c].size(), share * all[c].worth / claims, epsilon, plan);
}

}  // namespace

void AddSampledQuestions(std::span<const size_t> columns, Epsilon epsilon, Plan& plan) {
  // With so much ε, an answer is all but exact.
  constexpr double kAmple = 10;
  // A curator's tables have served `focus` and the steps already.
  std::vector<size_t> steps;
  for (size_t c = 0; c < plan.schema.columns.size() && !plan.curated(); ++c) {
    if (plan.schema.columns[c].level == RecordLevel::kStep) steps.push_back(c);
  }
  const double each = epsilon.value() / static_cast<double>(columns.size() + steps.size());
  if (!steps.empty() && each >= kAmple) {
    steps.insert(steps.begin(), columns.begin(), columns.end());
    return AddSingles(steps, steps.size(), Epsilon(each), plan);
  }
  if (!AddGroupQuestions(columns, epsilon, plan)) AddSinglesOrPairs(columns, epsilon, plan);
  if (!plan.curated()) AddFocusQuestions(epsilon, plan);
  if (!steps.empty()) AddStepQuestions(columns, steps, epsilon, plan);
}

}  // namespace twofold
