#include "steps/plan/sampled_questions.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "privacy/mechanism/accountant.h"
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

void AddAlone(ColumnSet columns, double share, std::vector<FormDesign>& forms) {
  if (share <= 0) return;
  forms.push_back(
      {static_cast<uint32_t>(std::ceil(share * kWeightScale)), 1, {std::move(columns)}});
}

FormDesign Singles(std::span<const size_t> columns, size_t ask) {
  FormDesign form{.ask = static_cast<uint32_t>(ask)};
  for (const size_t c : columns) form.questions.push_back({c});
  return form;
}

/// One form for each round of a round robin: its pairs share no column, and every pair is in one.
std::vector<FormDesign> Rounds(std::span<const size_t> columns, size_t ask) {
  const size_t rounds = (columns.size() - 1) | 1;
  std::vector<FormDesign> forms(rounds, {.ask = static_cast<uint32_t>(ask)});
  for (size_t round = 0; round < rounds; ++round) {
    for (size_t i = 0; i < rounds; ++i) {
      const size_t mirror = (rounds + round - i) % rounds;
      const size_t j = mirror == i ? rounds : mirror;
      if (j < i || j == columns.size()) continue;
      forms[round].questions.push_back({columns[i], columns[j]});
    }
  }
  return forms;
}

std::vector<FormDesign> OneQuestion(const Schema& schema, std::span<const size_t> columns,
                                    const std::vector<Pair>& pairs, Epsilon epsilon) {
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
  std::vector<FormDesign> forms;
  for (const size_t c : columns) {
    // A column that lacks some of its pairs is asked alone that much more often.
    const double lacking = (1 - partners[c] / most) / static_cast<double>(columns.size());
    AddAlone({c}, single * need(c) / total_need + (1 - single) * lacking, forms);
  }
  const double pair_share = (1 - single) * 2 / (static_cast<double>(columns.size()) * most);
  for (const Pair& pair : pairs) AddAlone({pair.first, pair.second}, pair_share, forms);
  return forms;
}

std::vector<FormDesign> SinglesOrPairs(const Schema& schema, std::span<const size_t> columns,
                                       size_t most, Epsilon epsilon) {
  const std::vector<Pair> pairs = most == 1 ? std::vector<Pair>() : CandidatePairs(schema, columns);
  const Shape shape = BestShape(schema, columns, pairs, epsilon);
  if (!shape.pairs) return {Singles(columns, shape.count)};
  if (shape.count > 1) return Rounds(columns, shape.count);
  return OneQuestion(schema, columns, pairs, epsilon);
}

/// Asks a share of the units about one of the `steps` between their rows each. A unit with one row
/// has no steps, so the share is smaller than the one that a curator gives them.
void AddStepForms(const Schema& schema, std::span<const size_t> columns,
                  std::span<const size_t> steps, std::vector<FormDesign>& forms) {
  // Chosen with `bench/linked.py`.
  constexpr double kOfCuratorsShare = 0.35;
  const std::vector<Column>& all = schema.columns;
  double claims = 0;
  for (const size_t c : steps) claims += all[c].worth;
  double roots = 0;
  double of_pairs = 0;
  for (const size_t c : columns) {
    const double root = std::cbrt(static_cast<double>(all[c].size()));
    of_pairs += root * std::exchange(roots, roots + root);
  }
  const double share = kOfCuratorsShare * claims / (claims + of_pairs);
  MakeRoom(share, kWeightScale, forms);
  for (const size_t c : steps) AddAlone({c}, share * all[c].worth / claims, forms);
}

}  // namespace

std::vector<FormDesign> SampledForms(const Schema& schema, const Budget& budget, Epsilon epsilon) {
  // With so much ε, an answer is all but exact.
  constexpr double kAmple = 10;
  const std::vector<size_t> columns = AskedColumns(schema);
  if (columns.empty()) return {};
  // A curator measures `focus` and the steps in tables, so they need no questions.
  const bool curated = budget.trust == Trust::kCurator;
  std::vector<size_t> steps;
  for (size_t c = 0; c < schema.columns.size() && !curated; ++c) {
    if (schema.columns[c].level == RecordLevel::kStep) steps.push_back(c);
  }
  const double each = epsilon.value() / static_cast<double>(columns.size() + steps.size());
  if (!steps.empty() && each >= kAmple) {
    steps.insert(steps.begin(), columns.begin(), columns.end());
    return {Singles(steps, steps.size())};
  }
  const size_t most = budget.question_columns.value();
  std::vector<FormDesign> forms = GroupForms(schema, columns, most, epsilon);
  if (forms.empty()) forms = SinglesOrPairs(schema, columns, most, epsilon);
  if (!curated) AddFocusForms(schema, most, forms);
  if (!steps.empty()) AddStepForms(schema, columns, steps, forms);
  return forms;
}

}  // namespace twofold
