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
[[gnu::always_inline]] inline SetDraw DrawInSet(const Tables::Likelihood& question, size_t width,
                                                uint32_t bits, Weight weight) {
  float total = question.odds;
  for (size_t i = 0; i < width; ++i) total += weight(i);
  const double scaled = (bits + 0.5) * total;
  const auto point = static_cast<float>(scaled * 0x1p-32);
  size_t place = 0;
  float sum = question.odds;
  for (size_t i = 0; i + 1 < width; ++i) {
    sum += weight(i);
    place += sum <= point;
  }
  const double stretched = std::min(scaled * question.inverse_odds, 0x1p32 - 1);
  return {place, point >= question.odds, static_cast<uint32_t>(stretched)};
}

/// A `kWidth` of zero stands for any width; the others let the compiler unroll the loops.
template <size_t kWidth>
void DrawSinglesOf(const Tables& tables, const AliasTable& prior, Posteriors::Run run,
                   const uint16_t* classes, const uint32_t* bits, Code* codes) {
  const Tables::Likelihood& question = tables.questions[run.question];
  const float* by_class = tables.by_class[question.first].data();
  const size_t width = kWidth > 0 ? kWidth : question.width;
  const size_t lanes = tables.lanes;
  const Code* set = run.sets;
  for (const uint32_t person : run.people) {
    const size_t z = classes[person];
    const SetDraw draw =
        DrawInSet(question, width, *bits++, [&](size_t i) { return by_class[set[i] * lanes + z]; });
    const auto inside = static_cast<Code>(-static_cast<int>(draw.inside));
    codes[person] = (set[draw.place] & inside) | (prior.Draw(z, draw.bits) & ~inside);
    set += width;
  }
}

/// Draws the values of a run's people, from 32 uniform `bits` each.
TWOFOLD_VECTORIZED void DrawSingles(const Tables& tables, const AliasTable& prior,
                                    Posteriors::Run run, const uint16_t* classes,
                                    const uint32_t* bits, Code* codes) {
  switch (tables.questions[run.question].width) {
    case 1:
      return DrawSinglesOf<1>(tables, prior, run, classes, bits, codes);
    case 2:
      return DrawSinglesOf<2>(tables, prior, run, classes, bits, codes);
    case 3:
      return DrawSinglesOf<3>(tables, prior, run, classes, bits, codes);
    case 4:
      return DrawSinglesOf<4>(tables, prior, run, classes, bits, codes);
    default:
      return DrawSinglesOf<0>(tables, prior, run, classes, bits, codes);
  }
}

}  // namespace

std::array<Code, 2> Restorer::DrawPair(const Tables::Likelihood& question, const Code* set,
                                       size_t z, RandomStream& random) const {
  const float* first = tables_.by_class[question.first].data() + z;
  const float* second = tables_.by_class[question.second].data() + z;
  const size_t lanes = tables_.lanes;
  const SetDraw draw = DrawInSet(question, question.width, random.Next<uint32_t>(), [&](size_t i) {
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
  for (const Posteriors::Run& run : tile.runs()) {
    const Tables::Likelihood& question = tables_.questions[run.question];
    Code* one = draws.codes.columns[question.first].data();
    Code* other = draws.codes.columns[question.second].data();
    if (question.halves.empty()) {
      refill(run.people.size());
      DrawSingles(tables_, priors_[question.first], run, classes, bits.data(), one);
      continue;
    }
    const Code* set = run.sets;
    for (const uint32_t person : run.people) {
      const std::array<Code, 2> both = DrawPair(question, set, classes[person], random);
      one[person] = both[0];
      other[person] = both[1];
      set += question.width;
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
        constexpr std::array<uint32_t, 1> kAlone = {0};
        const auto bits = random.Next<uint32_t>();
        DrawSingles(tables_, priors_[question.first], {answer.question, kAlone, answer.sets}, &z,
                    &bits, &row[question.first]);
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
