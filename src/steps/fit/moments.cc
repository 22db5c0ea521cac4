#include "steps/fit/moments.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "privacy/mechanism/distributions.h"
#include "privacy/random/random.h"
#include "steps/fit/choose_tables.h"
#include "steps/fit/tuning.h"
#include "steps/tally/estimate.h"

namespace twofold {
namespace {

/// Whether the fit takes a question's reports whole, and not as the moments of a pair.
bool FitsWhole(const Question& question) { return question.columns.size() > 2; }

/// The tables for a mixture to match, with allowance for what it cannot.
PooledTables TablesToMatch(const Tally& tally, const Counts& counts,
                           const std::vector<PosteriorShares>& shares) {
  const Plan& plan = *tally.plan;
  TablePool pool(tally, shares);
  pool.AddReports(counts, /*most_columns=*/2);
  pool.AddCounted();
  pool.Finish();
  const auto kept = [&](size_t c) { return !plan.schema.columns[c].is_protected(); };
  for (auto& [key, table] : pool.tables()) {
    const double misfit = std::ranges::all_of(key.columns, kept) ? tuning::kMisfitOfKeptPairs
                          : plan.curated()                       ? tuning::kMisfitIfCurated
                                                                 : tuning::kMisfit;
    for (size_t i = 0; i < table.weights.size(); ++i)
      table.weights[i] /= 1 + table.weights[i] * misfit * (table.apart[i] + 1e-3);
  }

  // A forbidden cell is known to be empty, as if everybody had been seen.
  const double seen = std::clamp(static_cast<double>(tally.rows()), 1.0, 1e4);
  for (const ForbidRule& rule : plan.schema.forbid) {
    if (rule.terms.size() != 2) continue;
    const auto& [first, second] = std::ranges::minmax(rule.terms, {}, &ColumnCodes::column);
    const size_t width = plan.schema.columns[second.column].size();
    if (plan.schema.columns[first.column].size() * width > tuning::kMostCells / 16) continue;
    Moments::Table& pair = pool.TableOf({{first.column, second.column}});
    for (const Code a : first.codes) {
      for (const Code b : second.codes) {
        const size_t i = a * width + b;
        pair.targets[i] = 0;
        pair.weights[i] = std::max(pair.weights[i], seen / (pair.apart[i] + 1e-3));
      }
    }
  }
  return std::move(pool.tables());
}

/// A number's normal score comes first, and then ever weaker waves along its ranks. So little data
/// gives a relation that rises or falls smoothly, and more data any shape.
Moments::Basis SmoothBasis(size_t offset, std::span<const double> shares) {
  Moments::Basis basis{offset, shares.size()};
  const double all = std::reduce(shares.begin(), shares.end());
  double below = 0;
  for (const double share : shares) {
    const double rank = std::clamp((below + share / 2) / all, 1e-3, 1 - 1e-3);
    below += share;
    basis.effects.push_back(NormalQuantile(rank));
    for (size_t m = 2; m <= std::min(basis.bins, tuning::kMostShapes); ++m) {
      const auto waves = static_cast<double>(m);
      basis.effects.push_back(std::numbers::sqrt2 * std::cos(std::numbers::pi * waves * rank) /
                              std::pow(waves, tuning::kWaveDecay));
    }
  }
  return basis;
}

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

Moments Assemble(const Tally& tally, const Counts& counts, const PooledTables& tables,
                 const std::vector<TableKey>& chosen, const std::vector<PosteriorShares>& shares) {
  const Plan& plan = *tally.plan;
  const Schema& schema = plan.schema;
  std::map<size_t, Moments::Variable> variables;
  for (const Question& question : plan.questions) {
    for (const size_t c : question.columns) {
      if (FitsWhole(question)) variables[c] = {};
    }
  }
  for (const TableKey& key : chosen) {
    for (const size_t c : key.columns) variables[c] = {};
  }
  const std::vector<double> in_groups = SharesInGroups(plan);
  Moments moments;
  for (auto& [c, variable] : variables) {
    const Column& column = schema.columns[c];
    variable = {c, moments.shares.size(), column.size(), in_groups[c]};
    if (column.bin_count() > 2) {
      moments.bases.push_back(
          SmoothBasis(variable.offset, std::span(shares[c].means).first(column.bin_count())));
    }
    moments.variables.push_back(variable);
    for (size_t v = 0; v < column.size(); ++v) {
      const double share = shares[c].means[v];
      moments.shares.push_back(share);
      moments.share_weights.push_back((1 - variable.in_groups) /
                                      (shares[c].variances[v] + tuning::kMisfit * (share + 1e-4)));
    }
  }
  std::map<size_t, size_t> run_offsets;
  for (const TableKey& key : chosen) {
    Moments::Table& table = moments.tables.emplace_back(tables.at(key));
    for (Moments::Variable& variable : table.variables) {
      const Moments::Variable& whole = variables[variable.column];
      if (variable.size == whole.size) {
        variable = whole;
        continue;
      }
      const auto [entry, added] = run_offsets.try_emplace(variable.column, moments.shares.size());
      variable.offset = entry->second;
      if (!added) continue;
      const Runs& runs = tally.tables.strategy.runs[variable.column];
      moments.joinings.push_back({whole, variable.offset, runs});
      for (const double share : Joined<double>({&runs, 1}, shares[variable.column].means))
        moments.shares.push_back(share);
    }
  }
  moments.share_weights.resize(moments.shares.size());
  for (size_t q = 0; q < plan.questions.size(); ++q) {
    if (FitsWhole(plan.questions[q]))
      moments.groups.push_back(GroupOf(plan.questions[q], counts.codes[q], variables));
  }
  return moments;
}

double SignalOf(const Plan& plan, const Moments& moments) {
  const auto is_protected = [&](const Moments::Variable& one) {
    return plan.schema.columns[one.column].is_protected();
  };
  const auto pairs_among = [](auto columns) {
    return static_cast<double>(columns * (columns - 1)) / 2;
  };
  double signal = 0;
  for (const Moments::Table& table : moments.tables) {
    if (std::ranges::all_of(table.variables, is_protected)) signal += WorthOf(table);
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
  const PooledTables all = TablesToMatch(tally, total, shares);
  const std::vector<TableKey> chosen = ChooseTables(tally, all);
  FoldedMoments moments{.all = Assemble(tally, total, all, chosen, shares)};
  moments.signal = SignalOf(plan, moments.all);
  if (plan.curated()) {
    moments.folds = Fission(moments.all);
    for (size_t fold = 0; fold < 2; ++fold) {
      moments.folds[fold].groups = Assemble(tally, tally.folds[fold], all, chosen, shares).groups;
    }
    return moments;
  }
  for (size_t fold = 0; fold < 2; ++fold) {
    const PooledTables half = TablesToMatch(tally, tally.folds[fold], shares);
    moments.folds[fold] = Assemble(tally, tally.folds[fold], half, chosen, shares);
  }
  return moments;
}

}  // namespace twofold
