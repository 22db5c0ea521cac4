#include "steps/fit/moments.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "privacy/random/random.h"
#include "steps/fit/choose_tables.h"
#include "steps/fit/tuning.h"
#include "steps/tally/estimate.h"

namespace twofold {
namespace {

/// Whether the fit takes a question's reports whole, and not as the moments of a pair.
bool FitsWhole(const Question& question) { return question.columns.size() > 2; }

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
    for (size_t t = 0; t < tally.tables.size(); ++t)
      AddMeasurement(plan_.measurements[t], tally.tables[t]);
    for (auto& [key, table] : tables_) Finish(table);
    for (const ForbidRule& rule : plan_.schema.forbid) {
      if (rule.terms.size() == 2) AddRule(rule);
    }
  }

  [[nodiscard]] MeasuredTables& tables() { return tables_; }

 private:
  [[nodiscard]] const std::vector<double>& SharesOf(size_t column) const {
    return shares_[column].means;
  }

  Moments::Table& TableOf(const std::vector<size_t>& columns, bool joint) {
    Moments::Table& table = tables_[{columns, joint}];
    table.variables.clear();
    for (const size_t c : columns)
      table.variables.push_back({.column = c, .size = SharesOf(c).size()});
    table.joint = joint;
    table.targets.resize(Measurement{columns}.Cells(plan_.schema));
    table.weights.resize(table.targets.size());
    return table;
  }

  void AddMeasurement(const Measurement& measured, std::span<const int64_t> cells) {
    if (measured.columns.size() == 1) return;
    Moments::Table& table = TableOf(measured.columns, /*joint=*/true);
    const double weight = rows_ * rows_ / measured.noise.variance();
    for (size_t i = 0; i < cells.size(); ++i) {
      table.targets[i] += weight * static_cast<double>(cells[i]) / rows_;
      table.weights[i] += weight;
    }
  }

  void AddQuestion(const Counts& counts, size_t q) {
    const Question& question = plan_.questions[q];
    Moments::Table& pair = TableOf({question.columns[0], question.columns[1]}, /*joint=*/true);
    double people = 0;
    const std::vector<double> joint =
        UnbiasQuestion(plan_, counts, q, {question.columns[0], question.columns[1]}, people);
    const Noise noise = NoiseOf(question.channel, question.channel.size);
    for (size_t i = 0; i < joint.size() && people > 0; ++i) {
      const double weight = people / (noise.Total(Apart(pair, i, shares_)) + 1 / people);
      pair.targets[i] += weight * joint[i];
      pair.weights[i] += weight;
    }
  }

  void AddCrossing(const Crossing& crossing, const std::vector<uint64_t>& together) {
    Moments::Table& pair =
        TableOf({crossing.first.column, crossing.second.column}, /*joint=*/false);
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
  void Finish(Moments::Table& table) const {
    const auto kept = [&](const Moments::Variable& one) {
      return !plan_.schema.columns[one.column].is_protected();
    };
    const double misfit = std::ranges::all_of(table.variables, kept) ? tuning::kMisfitOfKeptPairs
                          : plan_.curated()                          ? tuning::kMisfitIfCurated
                                                                     : tuning::kMisfit;
    for (size_t i = 0; i < table.weights.size(); ++i) {
      if (table.weights[i] == 0) continue;
      table.targets[i] /= table.weights[i];
      table.weights[i] = 1 / (1 / table.weights[i] + misfit * (Apart(table, i, shares_) + 1e-3));
    }
  }

  /// A forbidden cell is known to be empty, as if everybody had been seen.
  void AddRule(const ForbidRule& rule) {
    const auto& [first, second] =
        std::minmax(rule.terms[0], rule.terms[1],
                    [](const auto& a, const auto& b) { return a.column < b.column; });
    if (SharesOf(first.column).size() * SharesOf(second.column).size() > tuning::kMostCells / 16)
      return;
    Moments::Table& pair = TableOf({first.column, second.column}, /*joint=*/true);
    for (const Code a : first.codes) {
      for (const Code b : second.codes) {
        const size_t i = a * pair.variables[1].size + b;
        pair.targets[i] = 0;
        pair.weights[i] =
            std::max(pair.weights[i], std::min(rows_, 1e4) / (Apart(pair, i, shares_) + 1e-3));
      }
    }
  }

  const Plan& plan_;
  const std::vector<PosteriorShares>& shares_;
  double rows_;
  MeasuredTables tables_;
};

Moments::Group GroupOf(const Question& question, const std::vector<uint64_t>& counts,
                       const std::map<size_t, Moments::Variable>& variables) {
  const Channel& channel = question.channel;
  Moments::Group group{
      .floor = channel.stray(), .gain = channel.hit() - channel.stray(), .nodes = {{}}};
  for (const size_t c : question.columns) group.variables.push_back(variables.at(c));
  // The node of each level that the last leaf is below, and the code's digits up to that level.
  std::vector<std::pair<size_t, size_t>> path(group.variables.size(), {0, SIZE_MAX});
  for (size_t code = 0; code < counts.size(); ++code) {
    if (counts[code] == 0) continue;
    for (size_t level = 0, below = counts.size(); level < path.size(); ++level) {
      const Moments::Variable& variable = group.variables[level];
      const size_t prefix = code / (below /= variable.size);
      if (path[level].second == prefix) continue;
      ++group.nodes[level == 0 ? 0 : path[level - 1].first].children;
      path[level] = {group.nodes.size(), prefix};
      group.nodes.push_back({static_cast<uint32_t>(variable.offset + prefix % variable.size)});
    }
    group.counts.push_back(static_cast<double>(counts[code]));
    group.people += group.counts.back() / channel.width;
  }
  return group;
}

/// For each column, the part of what is known of its shares that comes from groups.
std::vector<double> SharesInGroups(const Plan& plan) {
  const std::vector<double> rates = AskingRates(plan);
  std::vector<double> in_groups(plan.schema.columns.size());
  std::vector<double> in_all(in_groups.size(), 1e-300);
  for (size_t q = 0; q < rates.size() && !plan.curated(); ++q) {
    for (const size_t c : plan.questions[q].columns) {
      in_all[c] += rates[q];
      if (FitsWhole(plan.questions[q])) in_groups[c] += rates[q];
    }
  }
  std::ranges::transform(in_groups, in_all, in_groups.begin(), std::divides());
  return in_groups;
}

Moments Assemble(const Plan& plan, const Counts& counts, const MeasuredTables& tables,
                 const std::vector<TableKey>& chosen, const std::vector<PosteriorShares>& shares) {
  const Schema& schema = plan.schema;
  std::map<size_t, Moments::Variable> variables;
  for (const Question& question : plan.questions) {
    for (const size_t c : question.columns) {
      if (FitsWhole(question)) variables[c] = {};
    }
  }
  for (const auto& [columns, joint] : chosen) {
    for (const size_t c : columns) variables[c] = {};
  }
  const std::vector<double> in_groups = SharesInGroups(plan);
  Moments moments;
  for (auto& [c, variable] : variables) {
    const Column& column = schema.columns[c];
    variable = {c, moments.shares.size(), column.size(), column.bin_count(), in_groups[c]};
    moments.variables.push_back(variable);
    for (size_t v = 0; v < column.size(); ++v) {
      const double share = shares[c].means[v];
      moments.shares.push_back(share);
      moments.share_weights.push_back((1 - variable.in_groups) /
                                      (shares[c].variances[v] + tuning::kMisfit * (share + 1e-4)));
    }
  }
  for (const TableKey& key : chosen) {
    Moments::Table& table = moments.tables.emplace_back(tables.at(key));
    for (Moments::Variable& variable : table.variables) variable = variables[variable.column];
  }
  for (size_t q = 0; q < plan.questions.size(); ++q) {
    if (FitsWhole(plan.questions[q]))
      moments.groups.push_back(GroupOf(plan.questions[q], counts.codes[q], variables));
  }
  return moments;
}

double SignalOf(const Plan& plan, const Moments& moments,
                const std::vector<PosteriorShares>& shares) {
  const auto is_protected = [&](const Moments::Variable& one) {
    return plan.schema.columns[one.column].is_protected();
  };
  const auto pairs_among = [](auto columns) {
    return static_cast<double>(columns * (columns - 1)) / 2;
  };
  double signal = 0;
  for (const Moments::Table& table : moments.tables) {
    if (std::ranges::all_of(table.variables, is_protected)) signal += WorthOf(table, shares);
  }
  if (!plan.curated()) signal *= tuning::kWorthOfReportedPairs;
  for (const Moments::Group& group : moments.groups) {
    signal += group.people * group.gain * group.gain * pairs_among(group.variables.size());
  }
  return signal /
         std::max(1.0, pairs_among(std::ranges::count_if(moments.variables, is_protected)));
}

/// A curator's tables have no halves. But a target plus and minus fresh noise of its own variance
/// gives two independent measurements with twice that variance, as halves would: data fission
/// (Leiner and others, 2023). This is post-processing, so the seed is public.
std::array<Moments, 2> Fission(const Moments& all) {
  std::array<Moments, 2> folds = {all, all};
  RandomStream random(Key(Key::Bytes{}));
  for (size_t t = 0; t < all.tables.size(); ++t) {
    for (size_t i = 0; i < all.tables[t].weights.size(); ++i) {
      const double weight = all.tables[t].weights[i];
      if (weight == 0) continue;
      const double radius = std::sqrt(-2 * std::log1p(-random.Uniform()) / weight);
      const double noise = radius * std::cos(2 * std::numbers::pi * random.Uniform());
      folds[0].tables[t].targets[i] += noise;
      folds[1].tables[t].targets[i] -= noise;
      folds[0].tables[t].weights[i] = folds[1].tables[t].weights[i] = weight / 2;
    }
  }
  return folds;
}

}  // namespace

FoldedMoments MeasureMoments(const Tally& tally, const std::vector<PosteriorShares>& shares) {
  const Plan& plan = *tally.plan;
  const Counts total = tally.Total();
  Measurer all(tally, total, shares);
  const std::vector<TableKey> chosen = ChooseTables(tally, all.tables(), shares);
  FoldedMoments moments{.all = Assemble(plan, total, all.tables(), chosen, shares)};
  moments.signal = SignalOf(plan, moments.all, shares);
  if (plan.curated()) {
    moments.folds = Fission(moments.all);
    for (size_t fold = 0; fold < 2; ++fold) {
      moments.folds[fold].groups =
          Assemble(plan, tally.folds[fold], all.tables(), chosen, shares).groups;
    }
    return moments;
  }
  for (size_t fold = 0; fold < 2; ++fold) {
    Measurer half(tally, tally.folds[fold], shares);
    moments.folds[fold] = Assemble(plan, tally.folds[fold], half.tables(), chosen, shares);
  }
  return moments;
}

}  // namespace twofold
