// Restorer's draws from the posterior. Given the class, an answer's posterior is a mixture: the
// class's own distribution with weight `odds`, and the same cut down to the reported set.

#include <algorithm>

#include "restore/restorer.h"

namespace twofold {
namespace {

constexpr int kRedraws = 64;

struct SetDraw {
  /// The place in the set, if `inside`; otherwise `bits` are uniform again.
  size_t place;
  bool inside;
  uint32_t bits;
};

/// Has no branch that depends on the draw, which the processor could not predict.
template <typename Weight>
SetDraw DrawInSet(const Tables::Likelihood& question, uint32_t bits, Weight weight) {
  float total = question.odds;
  for (size_t i = 0; i < question.width; ++i) total += weight(i);
  const double scaled = (bits + 0.5) * total;
  const auto point = static_cast<float>(scaled * 0x1p-32);
  size_t place = 0;
  float sum = question.odds;
  for (size_t i = 0; i + 1 < question.width; ++i) {
    sum += weight(i);
    place += sum <= point;
  }
  const double stretched = std::min(scaled * question.inverse_odds, 0x1p32 - 1);
  return {place, point >= question.odds, static_cast<uint32_t>(stretched)};
}

}  // namespace

[[gnu::always_inline]] inline Code Restorer::DrawSingle(const Tables::Likelihood& question,
                                                        const Code* set, size_t z,
                                                        uint32_t bits) const {
  const float* shares = tables_.by_class[question.first].data() + z;
  const size_t lanes = tables_.lanes;
  const SetDraw draw = DrawInSet(question, bits, [&](size_t i) { return shares[set[i] * lanes]; });
  const std::array<Code, 2> choices = {priors_[question.first].Draw(z, draw.bits), set[draw.place]};
  return choices[draw.inside];
}

std::array<Code, 2> Restorer::DrawPair(const Tables::Likelihood& question, const Code* set,
                                       size_t z, RandomStream& random) const {
  const float* first = tables_.by_class[question.first].data() + z;
  const float* second = tables_.by_class[question.second].data() + z;
  const size_t lanes = tables_.lanes;
  const SetDraw draw = DrawInSet(question, random.Next<uint32_t>(), [&](size_t i) {
    const auto [a, b] = question.halves[set[i]];
    return first[a * lanes] * second[b * lanes];
  });
  const std::array<std::array<Code, 2>, 2> choices = {
      {{priors_[question.first].Draw(z, draw.bits), DrawFromClass(z, question.second, random)},
       question.halves[set[draw.place]]}};
  return choices[draw.inside];
}

void Restorer::DrawTile(const Posteriors& tile, const Reports& reports, RandomStream& random,
                        Draws& draws) const {
  const size_t first = tile.first();
  std::vector<uint32_t> bits(tile.last() - first);
  const auto refill = [&](size_t count) {
    random.Fill(std::as_writable_bytes(std::span(bits).first(count)));
  };
  uint16_t* classes = draws.classes.data();
  refill(bits.size());
  tile.PickClasses(first, bits, classes + first);
  for (const size_t c : unasked_) {
    refill(bits.size());
    Code* codes = draws.codes.columns[c].data() + first;
    for (size_t i = 0; i < bits.size(); ++i)
      codes[i] = priors_[c].Draw(classes[first + i], bits[i]);
  }
  for (const auto& [q, people, sets] : tile.runs()) {
    const Tables::Likelihood& question = tables_.questions[q];
    Code* one = draws.codes.columns[question.first].data();
    Code* other = draws.codes.columns[question.second].data();
    if (question.halves.empty()) refill(people.size());
    for (size_t i = 0; i < people.size(); ++i) {
      const Code* set = sets + i * question.width;
      const size_t person = people[i];
      if (question.halves.empty()) {
        one[person] = DrawSingle(question, set, classes[person], bits[i]);
      } else {
        const std::array<Code, 2> both = DrawPair(question, set, classes[person], random);
        one[person] = both[0];
        other[person] = both[1];
      }
    }
  }
  for (const auto& [q, reverse] : reversed_) {
    for (size_t person = first; person < tile.last(); ++person) {
      draws.codes.columns[tables_.questions[q].first][person] =
          reverse.Draw(reports.answers[q].codes[person], random.Next<uint32_t>());
    }
  }
}

size_t Restorer::Redraw(const Posteriors& tile, const Reports& reports, size_t person,
                        RandomStream& random, std::span<Code> row) const {
  const std::vector<Posteriors::Run> answers = tile.AnswersOf(person);
  uint16_t z = 0;
  for (int redraw = 0; redraw < kRedraws; ++redraw) {
    tile.PickClasses(person, std::array{random.Next<uint32_t>()}, &z);
    for (const size_t c : unasked_) row[c] = DrawFromClass(z, c, random);
    for (const Posteriors::Run& answer : answers) {
      const Tables::Likelihood& question = tables_.questions[answer.question];
      if (question.halves.empty()) {
        row[question.first] = DrawSingle(question, answer.sets, z, random.Next<uint32_t>());
      } else {
        const std::array<Code, 2> both = DrawPair(question, answer.sets, z, random);
        row[question.first] = both[0];
        row[question.second] = both[1];
      }
    }
    for (const auto& [q, reverse] : reversed_) {
      row[tables_.questions[q].first] =
          reverse.Draw(reports.answers[q].codes[person], random.Next<uint32_t>());
    }
    if (rules_.Allow(row)) return z;
  }
  rules_.Repair(row, [&](size_t c) { return Weights(answers, reports, person, z, c); }, random);
  return z;
}

std::vector<double> Restorer::Weights(std::span<const Posteriors::Run> answers,
                                      const Reports& reports, size_t person, size_t z,
                                      size_t column) const {
  const auto prior = [&](size_t c, size_t v) -> double {
    return tables_.by_class[c][v * tables_.lanes + z];
  };
  std::vector<double> weights(tables_.plan.schema.columns[column].size(), 1);
  for (const auto& [q, people, set] : answers) {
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
          tables_.plan.questions[q].channel.matrix[x][reports.answers[q].codes[person]]);
    }
  }
  for (size_t v = 0; v < weights.size(); ++v) weights[v] *= prior(column, v);
  return weights;
}

}  // namespace twofold
