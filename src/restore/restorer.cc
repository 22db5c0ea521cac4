#include "restore/restorer.h"

#include <algorithm>

namespace twofold {
namespace {

constexpr int kRedraws = 64;

/// Uniform in (0, 1). Never zero, so that a vanishing weight is never drawn.
float Fraction(uint32_t bits) { return (static_cast<float>(bits >> 9) + 0.5F) * 0x1p-23F; }

/// The first of `count` weights at which their running sum passes `point`, found without branches.
template <typename Weight>
size_t Pick(size_t count, float point, Weight weight) {
  size_t picked = 0;
  for (size_t i = 0; i + 1 < count; ++i) {
    point -= weight(i);
    picked += point >= 0;
  }
  return picked;
}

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

Restorer::Restorer(const Model& model)
    : tables_(model),
      rules_(model.plan->schema),
      balancer_(model.plan->schema),
      draws_(DrawsPerPerson(model, balancer_)) {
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
    RestoreByRow(reports, random, codes, trace);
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

void Restorer::RestoreByRow(const Reports& reports, RandomStream& random, CodeBatch& codes,
                            RestoreTrace* trace) const {
  const std::vector<Column>& columns = tables_.plan.schema.columns;
  if (trace != nullptr) {
    trace->classes.resize(codes.rows);
    trace->moved.resize(columns.size());
    for (const size_t c : protected_) trace->moved[c].resize(columns[c].size());
  }
  struct Draw {
    std::vector<Code> row;
    size_t z = 0;
  };
  // The draws meet in a knockout, with a balancer for each match.
  std::vector<Draw> draws(draws_, {std::vector<Code>(columns.size())});
  std::vector<Balancer> matches(draws_ - 1, balancer_);
  const bool needs_kept = draws_ > 1 || !rules_.empty();
  PersonPosterior person(tables_, reports);
  for (size_t index = 0; index < codes.rows; ++index) {
    person.Visit(index);
    for (Draw& draw : draws) {
      for (size_t c = 0; needs_kept && c < reports.kept_codes.columns.size(); ++c) {
        const std::vector<Code>& kept = reports.kept_codes.columns[c];
        if (!kept.empty()) draw.row[c] = kept[index];
      }
      draw.z = DrawPerson(person, reports, index, random, draw.row.data());
      if (rules_.empty() || rules_.Allow(draw.row)) continue;
      CountMoves(draw.row, -1, trace);
      draw.z = RedrawPerson(person, reports, index, random, draw.row);
      CountMoves(draw.row, 1, trace);
    }
    for (size_t left = draws_ / 2, match = 0; left > 0; left /= 2) {
      for (size_t i = 0; i < left; ++i) {
        if (matches[match++].PreferSecond(draws[i].row, draws[left + i].row)) {
          std::swap(draws[i], draws[left + i]);
        }
      }
    }
    for (const size_t c : protected_) codes.columns[c][index] = draws[0].row[c];
    if (trace != nullptr) trace->classes[index] = static_cast<uint16_t>(draws[0].z);
  }
}

void Restorer::CountMoves(std::span<const Code> row, double sign, RestoreTrace* trace) const {
  if (trace == nullptr) return;
  for (const size_t c : protected_) trace->moved[c][row[c]] += sign / static_cast<double>(draws_);
}

size_t Restorer::RedrawPerson(const PersonPosterior& person, const Reports& reports, size_t index,
                              RandomStream& random, std::span<Code> row) const {
  size_t z = 0;
  for (int redraw = 0; redraw < kRedraws; ++redraw) {
    z = DrawPerson(person, reports, index, random, row.data());
    if (rules_.Allow(row)) return z;
  }
  rules_.Repair(row, [&](size_t c) { return Weights(person, reports, index, z, c); }, random);
  return z;
}

size_t Restorer::DrawPerson(const PersonPosterior& person, const Reports& reports, size_t index,
                            RandomStream& random, Code* row) const {
  const size_t z = person.PickClass(Fraction(random.Next<uint32_t>()));
  const size_t lanes = tables_.lanes;
  for (const size_t c : unasked_) row[c] = DrawFromClass(z, c, random);
  for (size_t a = 0; a < person.answers().size(); ++a) {
    // The posterior is a mixture of the class's distribution, and the same cut down to the set.
    const Code* set = person.answers()[a].set;
    const Tables::Likelihood& question = tables_.questions[person.answers()[a].question];
    const float* first = tables_.by_class[question.first].data() + z;
    const auto bits = random.Next<uint64_t>();
    const float point =
        Fraction(static_cast<uint32_t>(bits)) * (person.inside(a)[z] + question.odds) -
        question.odds;
    const bool inside = point >= 0;
    if (question.halves.empty()) {
      const std::array<Code, 2> choices = {
          priors_[question.first].Draw(z, bits >> 32),
          set[Pick(question.width, point, [&](size_t i) { return first[set[i] * lanes]; })]};
      row[question.first] = choices[inside];
    } else if (inside) {
      const float* second = tables_.by_class[question.second].data() + z;
      const auto weight = [&](size_t i) {
        return first[question.halves[set[i]][0] * lanes] *
               second[question.halves[set[i]][1] * lanes];
      };
      const auto [one, other] = question.halves[set[Pick(question.width, point, weight)]];
      row[question.first] = one;
      row[question.second] = other;
    } else {
      row[question.first] = priors_[question.first].Draw(z, bits >> 32);
      row[question.second] = DrawFromClass(z, question.second, random);
    }
  }
  for (const auto& [q, reverse] : reversed_) {
    row[tables_.questions[q].first] =
        reverse.Draw(reports.answers[q].codes[index], random.Next<uint32_t>());
  }
  return z;
}

std::vector<double> Restorer::Weights(const PersonPosterior& person, const Reports& reports,
                                      size_t index, size_t z, size_t column) const {
  const auto prior = [&](size_t c, size_t v) -> double {
    return tables_.by_class[c][v * tables_.lanes + z];
  };
  std::vector<double> weights(tables_.plan.schema.columns[column].size(), 1);
  for (const auto& [q, set] : person.answers()) {
    const Tables::Likelihood& question = tables_.questions[q];
    if (question.first != column && question.second != column) continue;
    std::ranges::fill(weights, question.odds);
    for (const Code code : std::span(set, question.width)) {
      if (question.halves.empty()) {
        weights[code] += 1;
      } else if (question.first == column) {
        weights[question.halves[code][0]] += prior(question.second, question.halves[code][1]);
      } else {
        weights[question.halves[code][1]] += prior(question.first, question.halves[code][0]);
      }
    }
  }
  for (const auto& [q, reverse] : reversed_) {
    if (tables_.questions[q].first != column) continue;
    for (size_t x = 0; x < weights.size(); ++x) {
      weights[x] = static_cast<double>(
          tables_.plan.questions[q].channel.matrix[x][reports.answers[q].codes[index]]);
    }
  }
  for (size_t v = 0; v < weights.size(); ++v) weights[v] *= prior(column, v);
  return weights;
}

}  // namespace twofold
