#include "restore/restorer.h"

#include <algorithm>

namespace twofold {
namespace {

/// As many as a bounded amount of work allows. The paper's methods draw once, as it does.
size_t DrawsPerPerson(const Model& model, const Balancer& balancer) {
  constexpr size_t kMostDraws = 8;
  constexpr double kMostCounts = 4e7;
  if (model.plan->budget.method != Method::kJoint) return 1;
  const double counts =
      static_cast<double>(model.rows) * static_cast<double>(balancer.tables() + 8);
  size_t draws = 1;
  while (draws < kMostDraws && static_cast<double>(2 * draws - 1) * counts < kMostCounts)
    draws *= 2;
  return draws;
}

}  // namespace

Restorer::Restorer(const Model& model, Order order)
    : tables_(model),
      rules_(model.plan->schema),
      balancer_(model.plan->schema),
      draws_(order == Order::kSecret ? 1 : DrawsPerPerson(model, balancer_)) {
  const Plan& plan = tables_.plan;
  const bool everything = plan.forms.size() == 1 && plan.forms[0].ask == plan.questions.size();
  const auto in_class = [&](size_t column, size_t z) {
    std::vector<double> weights(plan.schema.columns[column].size());
    for (size_t v = 0; v < weights.size(); ++v)
      weights[v] = tables_.by_class[column][v * tables_.lanes + z];
    return weights;
  };
  for (size_t c = 0; c < plan.schema.columns.size(); ++c) {
    const Column& column = plan.schema.columns[c];
    priors_.emplace_back(column.size());
    if (!column.is_protected()) continue;
    protected_.push_back(c);
    if (!everything && column.size() > 1) unasked_.push_back(c);
    for (size_t z = 0; z < tables_.classes; ++z) priors_[c].Add(in_class(c, z));
  }
  for (size_t q = 0; q < plan.questions.size(); ++q) {
    const Channel& channel = plan.questions[q].channel;
    if (channel.matrix.empty() || plan.questions[q].estimate_only) continue;
    AliasTable& reverse = reversed_.emplace_back(q, AliasTable(channel.size)).second;
    for (size_t y = 0; y < channel.size; ++y) {
      std::vector<double> weights = in_class(plan.questions[q].columns[0], 0);
      for (size_t x = 0; x < channel.size; ++x)
        weights[x] *= static_cast<double>(channel.matrix[x][y]);
      reverse.Add(weights);
    }
  }
}

CodeBatch Restorer::Restore(const Reports& reports, RandomStream& random,
                            RestoreTrace* trace) const {
  const Plan& plan = tables_.plan;
  CodeBatch codes{reports.rows(), std::vector<std::vector<Code>>(plan.schema.columns.size())};
  for (const size_t c : protected_) codes.columns[c].resize(codes.rows);
  if (plan.budget.method == Method::kUniform) {
    for (size_t q = 0; q < plan.questions.size(); ++q) {
      codes.columns[plan.questions[q].columns[0]] = reports.answers[q].codes;
    }
  } else if (plan.budget.method != Method::kJoint && rules_.empty() && reversed_.empty() &&
             trace == nullptr) {
    RestoreByColumn(reports, random, codes);
  } else {
    RestoreByClass(reports, random, codes, trace);
  }
  return codes;
}

void Restorer::RestoreByColumn(const Reports& reports, RandomStream& random,
                               CodeBatch& codes) const {
  std::vector<uint32_t> bits(codes.rows);
  for (size_t q = 0; q < tables_.questions.size(); ++q) {
    if (tables_.plan.questions[q].estimate_only) continue;
    const Tables::Likelihood& question = tables_.questions[q];
    // The posterior is a mixture of the report itself and the prior. The bits choose between them
    // and, stretched back to their full range, then draw from the prior.
    std::vector<std::pair<uint64_t, double>> redraws;
    for (size_t y = 0; y < tables_.plan.questions[q].channel.size; ++y) {
      const double inside =
          (1 - question.outside) * tables_.by_class[question.first][y * tables_.lanes];
      const auto cut =
          static_cast<uint64_t>(question.outside / (question.outside + inside) * 0x1p32);
      redraws.emplace_back(cut, 0x1p32 / static_cast<double>(cut + 1));
    }
    random.Fill(std::as_writable_bytes(std::span(bits)));
    const AliasTable& prior = priors_[question.first];
    const Code* reported = reports.answers[q].codes.data();
    Code* restored = codes.columns[question.first].data();
    for (size_t row = 0; row < codes.rows; ++row) {
      const auto [cut, stretch] = redraws[reported[row]];
      const auto stretched = static_cast<int64_t>(std::min<int64_t>(bits[row], cut) * stretch);
      const std::array<Code, 2> choices = {reported[row], prior.Draw(0, stretched)};
      restored[row] = choices[bits[row] < cut];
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
  for (Posteriors tile(tables_, reports); tile.Next();) {
    for (Draws& one : draws) DrawTile(tile, reports, random, one);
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
