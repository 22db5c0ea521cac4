#include "steps/fit/moments.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "steps/fit/tuning.h"
#include "steps/tally/estimate.h"

namespace twofold {
namespace {

using PairKey = std::tuple<size_t, size_t, bool>;
using Pairs = std::map<PairKey, Moments::Table>;

/// Gathers the measurements of one set of counts, pooling those of the same pair by precision.
class Measurer {
 public:
  Measurer(const Tally& tally, const Counts& counts, const std::vector<PosteriorShares>& shares)
      : plan_(*tally.plan),
        shares_(shares),
        rows_(static_cast<double>(std::max<uint64_t>(tally.rows(), 1))) {
    for (size_t q = 0; q < plan_.questions.size(); ++q) {
      if (plan_.questions[q].columns.size() == 2) AddQuestion(counts, q);
    }
    for (size_t x = 0; x < tally.crossings.size(); ++x)
      AddCrossing(tally.crossings[x], counts.together[x]);
    for (auto& [key, pair] : pairs_) Finish(pair);
    for (const ForbidRule& rule : plan_.schema.forbid) {
      if (rule.terms.size() == 2) AddRule(rule);
    }
  }

  [[nodiscard]] Pairs& pairs() { return pairs_; }

 private:
  [[nodiscard]] const std::vector<double>& SharesOf(size_t column) const {
    return shares_[column].means;
  }

  Moments::Table& PairOf(size_t first, size_t second, bool joint) {
    Moments::Table& pair = pairs_[{first, second, joint}];
    pair.variables = {{.column = first, .size = SharesOf(first).size()},
                      {.column = second, .size = SharesOf(second).size()}};
    pair.joint = joint;
    pair.targets.resize(pair.variables[0].size * pair.variables[1].size);
    pair.weights.resize(pair.targets.size());
    return pair;
  }

  void AddQuestion(const Counts& counts, size_t q) {
    const Question& question = plan_.questions[q];
    Moments::Table& pair = PairOf(question.columns[0], question.columns[1], /*joint=*/true);
    double people = 0;
    const std::vector<double> joint = UnbiasQuestion(plan_, counts, q, people);
    const Noise noise = NoiseOf(question.channel, question.channel.size);
    for (size_t i = 0; i < joint.size() && people > 0; ++i) {
      const double weight = people / (noise.Total(Apart(pair, i)) + 1 / people);
      pair.targets[i] += weight * joint[i];
      pair.weights[i] += weight;
    }
  }

  void AddCrossing(const Crossing& crossing, const std::vector<uint64_t>& together) {
    Moments::Table& pair = PairOf(crossing.first.column, crossing.second.column, /*joint=*/false);
    const CrossedShares crossed = UnbiasCrossing(plan_, crossing, together);
    const Noise first = NoiseOf(plan_, crossing.first);
    const Noise second = NoiseOf(plan_, crossing.second);
    for (size_t i = 0; i < together.size() && crossed.people > 1; ++i) {
      const size_t a = i / pair.variables[1].size;
      const size_t b = i % pair.variables[1].size;
      const double variance = first.Total(SharesOf(pair.variables[0].column)[a]) *
                              second.Total(SharesOf(pair.variables[1].column)[b]);
      const double weight = (crossed.people - 1) / (variance + 1 / crossed.people);
      pair.targets[i] += weight * (crossed.joint[i] - crossed.first[a] * crossed.second[b]);
      pair.weights[i] += weight;
    }
  }

  /// Turns the sums into means, and allows for what a mixture cannot match.
  void Finish(Moments::Table& pair) const {
    const bool both_kept = !plan_.schema.columns[pair.variables[0].column].is_protected() &&
                           !plan_.schema.columns[pair.variables[1].column].is_protected();
    const double misfit = both_kept ? tuning::kMisfitOfKeptPairs : tuning::kMisfit;
    for (size_t i = 0; i < pair.weights.size(); ++i) {
      if (pair.weights[i] == 0) continue;
      pair.targets[i] /= pair.weights[i];
      pair.weights[i] = 1 / (1 / pair.weights[i] + misfit * (Apart(pair, i) + 1e-3));
    }
  }

  /// A forbidden cell is known to be empty, as if everybody had been seen.
  void AddRule(const ForbidRule& rule) {
    const auto& [first, second] =
        std::minmax(rule.terms[0], rule.terms[1],
                    [](const auto& a, const auto& b) { return a.column < b.column; });
    if (SharesOf(first.column).size() * SharesOf(second.column).size() > tuning::kMostCells / 16)
      return;
    Moments::Table& pair = PairOf(first.column, second.column, /*joint=*/true);
    for (const Code a : first.codes) {
      for (const Code b : second.codes) {
        const size_t i = a * pair.variables[1].size + b;
        pair.targets[i] = 0;
        pair.weights[i] = std::min(rows_, 1e4) / (Apart(pair, i) + 1e-3);
      }
    }
  }

  /// A cell's share if the two columns were independent.
  [[nodiscard]] double Apart(const Moments::Table& pair, size_t cell) const {
    return SharesOf(pair.variables[0].column)[cell / pair.variables[1].size] *
           SharesOf(pair.variables[1].column)[cell % pair.variables[1].size];
  }

  const Plan& plan_;
  const std::vector<PosteriorShares>& shares_;
  double rows_;
  Pairs pairs_;
};

/// The pairs with the most signal for each cell, if every cell were off independence by its size.
std::vector<PairKey> ChoosePairs(const Pairs& pairs, const std::vector<PosteriorShares>& shares) {
  std::vector<std::pair<double, PairKey>> ranked;
  for (const auto& [key, pair] : pairs) {
    double signal = 0;
    for (size_t i = 0; i < pair.weights.size(); ++i) {
      const double apart = shares[pair.variables[0].column].means[i / pair.variables[1].size] *
                           shares[pair.variables[1].column].means[i % pair.variables[1].size];
      signal += pair.weights[i] * apart * apart;
    }
    if (signal > 0) ranked.emplace_back(-signal / static_cast<double>(pair.weights.size()), key);
  }
  std::ranges::sort(ranked);
  std::vector<PairKey> chosen;
  size_t cells = 0;
  for (const auto& [signal, key] : ranked) {
    cells += pairs.at(key).weights.size();
    if (cells > tuning::kMostCells) break;
    chosen.push_back(key);
  }
  return chosen;
}

Moments Assemble(Pairs& pairs, const std::vector<PairKey>& chosen, const Schema& schema,
                 const std::vector<PosteriorShares>& shares) {
  std::map<size_t, Moments::Variable> variables;
  for (const auto& [first, second, joint] : chosen) variables[first] = variables[second] = {};
  Moments moments;
  for (auto& [c, variable] : variables) {
    const Column& column = schema.columns[c];
    variable = {c, moments.shares.size(), column.size(), column.binned() ? column.present() : 0};
    moments.variables.push_back(variable);
    for (size_t v = 0; v < column.size(); ++v) {
      const double share = shares[c].means[v];
      moments.shares.push_back(share);
      moments.share_weights.push_back(1 /
                                      (shares[c].variances[v] + tuning::kMisfit * (share + 1e-4)));
    }
  }
  for (const PairKey& key : chosen) {
    Moments::Table& pair = moments.tables.emplace_back(std::move(pairs.at(key)));
    for (Moments::Variable& variable : pair.variables) variable = variables[variable.column];
  }
  return moments;
}

}  // namespace

FoldedMoments MeasureMoments(const Tally& tally, const std::vector<PosteriorShares>& shares) {
  const Schema& schema = tally.plan->schema;
  Measurer all(tally, tally.Total(), shares);
  const std::vector<PairKey> chosen = ChoosePairs(all.pairs(), shares);
  FoldedMoments moments{.all = Assemble(all.pairs(), chosen, schema, shares)};
  for (size_t fold = 0; fold < 2; ++fold) {
    Measurer half(tally, tally.folds[fold], shares);
    moments.folds[fold] = Assemble(half.pairs(), chosen, schema, shares);
  }
  return moments;
}

}  // namespace twofold
