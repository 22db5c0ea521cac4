#include "steps/restore/restorer.h"

#include <algorithm>

namespace twofold {
namespace {

/// As many as a bounded amount of work allows. The paper's methods draw once, as it does.
size_t DrawsPerPerson(const Model& model, const Balancer& balancer) {
  constexpr size_t kMostDraws = 8;
  constexpr double kMostCounts = 4e7;
  if (model.plan->preset().restore != Preset::Restore::kBalancedDraw) return 1;
  const double counts =
      static_cast<double>(model.rows) * static_cast<double>(balancer.tables() + 8);
  size_t draws = 1;
  while (draws < kMostDraws && static_cast<double>(2 * draws - 1) * counts < kMostCounts)
    draws *= 2;
  return draws;
}

/// Without reports or kept cells, nothing in a row tells whose place it has.
bool KeepsColumns(const Schema& schema) {
  return std::ranges::count(schema.columns, Role::kKeep, &Column::role) > 0;
}

}  // namespace

Restorer::Restorer(const Model& model, Order order)
    : tables_(model),
      rules_(model.plan->schema),
      balancer_(model.plan->schema),
      rounding_(order == Order::kSecret && KeepsColumns(model.plan->schema)
                    ? std::nullopt
                    : Rounding::For(model, tables_)),
      draws_(order == Order::kSecret || rounding_ ? 1 : DrawsPerPerson(model, balancer_)) {
  const Plan& plan = tables_.plan;
  const bool everything = !plan.questions.empty() && plan.forms.size() == 1 &&
                          plan.forms[0].ask == plan.questions.size();
  std::vector<bool> predrawn(plan.schema.columns.size(), !everything);
  for (const Question& question : plan.questions) {
    if (question.columns.size() == 1) continue;
    for (const size_t c : question.columns) predrawn[c] = true;
  }
  for (size_t c = 0; c < plan.schema.columns.size(); ++c) {
    const Column& column = plan.schema.columns[c];
    priors_.emplace_back(column.size());
    if (!column.is_protected()) continue;
    protected_.push_back(c);
    for (size_t z = 0; z < tables_.classes; ++z) priors_[c].Add(InClass(c, z));
    if (!predrawn[c] || column.size() == 1) continue;
    DrawTable& table = predrawn_.emplace_back(c, column.size()).second;
    for (size_t z = 0; z < tables_.classes; ++z) table.Add(InClass(c, z));
  }
  for (size_t q = 0; q < plan.questions.size(); ++q) {
    const Channel& channel = plan.questions[q].channel;
    if (channel.matrix.empty() || plan.questions[q].estimate_only) continue;
    AliasTable& reverse = reversed_.emplace_back(q, AliasTable(channel.size)).second;
    for (size_t y = 0; y < channel.size; ++y) {
      std::vector<double> weights = InClass(plan.questions[q].columns[0], 0);
      for (size_t x = 0; x < channel.size; ++x)
        weights[x] *= static_cast<double>(channel.matrix[x][y]);
      reverse.Add(weights);
    }
  }
  if (!plan.preset().mixture() && rules_.empty() && reversed_.empty()) {
    PrepareByColumn();
  }
}

std::vector<double> Restorer::InClass(size_t column, size_t z) const {
  std::vector<double> weights(tables_.plan.schema.columns[column].size());
  for (size_t v = 0; v < weights.size(); ++v) {
    weights[v] = tables_.by_class[column][v * tables_.lanes + z];
  }
  return weights;
}

void Restorer::PrepareByColumn() {
  for (size_t q = 0; q < tables_.questions.size(); ++q) {
    if (tables_.plan.questions[q].estimate_only) continue;
    const double outside = tables_.questions[q].outside;
    const std::vector<double> prior = InClass(tables_.questions[q].columns[0], 0);
    constexpr size_t kMostTabled = 64;
    const bool tabled = prior.size() <= kMostTabled;
    ByColumn& column = by_column_.emplace_back(ByColumn{q, DrawTable(tabled ? prior.size() : 2)});
    if (!tabled) column.prior.emplace(prior.size()).Add(prior);
    for (size_t y = 0; y < prior.size(); ++y) {
      const double inside = (1 - outside) * prior[y];
      std::vector<double> weights = {inside, outside};
      if (tabled) {
        weights = prior;
        for (double& weight : weights) weight *= outside;
        weights[y] += inside;
      }
      column.by_report.Add(weights);
    }
  }
}

CodeBatch Restorer::Restore(const Reports& reports, RandomStream& random,
                            RestoreTrace* trace) const {
  const Plan& plan = tables_.plan;
  CodeBatch codes{reports.rows(), std::vector<std::vector<Code>>(plan.schema.columns.size())};
  for (const size_t c : protected_) codes.columns[c].resize(codes.rows);
  if (plan.preset().restore == Preset::Restore::kReport) {
    for (size_t q = 0; q < plan.questions.size(); ++q) {
      codes.columns[plan.questions[q].columns[0]] = reports.answers[q].codes;
    }
  } else if (!by_column_.empty() && trace == nullptr) {
    RestoreByColumn(reports, random, codes);
  } else {
    RestoreByClass(reports, random, codes, trace);
  }
  return codes;
}

void Restorer::RestoreByColumn(const Reports& reports, RandomStream& random,
                               CodeBatch& codes) const {
  std::vector<Code> from_prior(codes.rows);
  const std::vector<uint16_t> classes(codes.rows);
  for (const auto& [q, by_report, prior] : by_column_) {
    const std::vector<Code>& reported = reports.answers[q].codes;
    Code* restored = codes.columns[tables_.questions[q].columns[0]].data();
    by_report.Draw(reported, random, prior ? from_prior.data() : restored);
    if (!prior) continue;
    prior->Draw(classes, random, restored);
    for (size_t row = 0; row < codes.rows; ++row) {
      const auto mask = static_cast<Code>(-from_prior[row]);
      restored[row] = (restored[row] & mask) | (reported[row] & ~mask);
    }
  }
}

void Restorer::RestoreByClass(const Reports& reports, RandomStream& random, CodeBatch& codes,
                              RestoreTrace* trace) const {
  const std::vector<Column>& columns = tables_.plan.schema.columns;
  if (trace != nullptr) {
    trace->moved.resize(columns.size());
    for (const size_t c : protected_) trace->moved[c].resize(columns[c].size());
  }
  std::vector<Draws> draws(draws_, {codes, std::vector<uint16_t>(codes.rows)});
  std::vector<Balancer> matches(draws_ - 1, balancer_);
  if (rounding_) rounding_->Draw(reports, random, draws[0].codes, draws[0].classes);
  for (Posteriors tile(tables_, reports); tile.Next();) {
    if (!rounding_) {
      for (Draws& one : draws) DrawTile(tile, reports, random, one);
    }
    if (draws_ > 1 || !rules_.empty()) Choose(tile, reports, random, matches, draws, trace);
  }
  codes = std::move(draws[0].codes);
  if (trace != nullptr) trace->classes = std::move(draws[0].classes);
}

void Restorer::Choose(const Posteriors& tile, const Reports& reports, RandomStream& random,
                      std::span<Balancer> matches, std::span<Draws> draws,
                      RestoreTrace* trace) const {
  struct Candidate {
    std::vector<Code> row;
    size_t z = 0;
  };
  std::vector<Candidate> candidates(draws_, {std::vector<Code>(tables_.by_class.size())});
  const auto count_moves = [&](const std::vector<Code>& row, double sign) {
    if (trace == nullptr) return;
    for (const size_t c : protected_) trace->moved[c][row[c]] += sign / static_cast<double>(draws_);
  };
  for (size_t person = tile.first(); person < tile.last(); ++person) {
    for (size_t d = 0; d < draws_; ++d) {
      auto& [row, z] = candidates[d];
      for (size_t c = 0; c < reports.kept_codes.columns.size(); ++c) {
        const std::vector<Code>& kept = reports.kept_codes.columns[c];
        if (!kept.empty()) row[c] = kept[person];
      }
      for (const size_t c : protected_) row[c] = draws[d].codes.columns[c][person];
      z = draws[d].classes[person];
      if (rules_.Allow(row)) continue;
      count_moves(row, -1);
      z = Redraw(tile, reports, person, random, row);
      count_moves(row, 1);
    }
    // A knockout, with a balancer for each match.
    for (size_t left = draws_ / 2, match = 0; left > 0; left /= 2) {
      for (size_t i = 0; i < left; ++i) {
        if (matches[match++].PreferSecond(candidates[i].row, candidates[left + i].row)) {
          std::swap(candidates[i], candidates[left + i]);
        }
      }
    }
    for (const size_t c : protected_) draws[0].codes.columns[c][person] = candidates[0].row[c];
    draws[0].classes[person] = static_cast<uint16_t>(candidates[0].z);
  }
}

}  // namespace twofold
