// Restorer's draws from the posterior. Given the class, an answer's posterior is a mixture: the
// class's own distribution with weight `odds`, and the same cut down to the reported set.

#include <algorithm>

#include "base/vectorized.h"
#include "steps/restore/restorer.h"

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
  const float* by_class = tables.by_class[question.columns[0]].data();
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

using Columns = std::array<Code*, kAutoColumns>;

/// The columns of a run's people hold draws from their class, which stand for "outside". A
/// `kColumns` of zero stands for any number.
template <size_t kWidth, size_t kColumns>
void DrawGroupsOf(const Tables& tables, Posteriors::Run run, const uint16_t* classes,
                  const uint32_t* bits, const Columns& codes) {
  const Tables::Likelihood& question = tables.questions[run.question];
  const size_t columns = kColumns > 0 ? kColumns : question.columns.size();
  std::array<const float*, kAutoColumns> by_class{};
  for (size_t i = 0; i < columns; ++i) by_class[i] = tables.by_class[question.columns[i]].data();
  const Code* digits = question.digits.data();
  const size_t width = kWidth > 0 ? kWidth : question.width;
  const size_t lanes = tables.lanes;
  const Code* set = run.sets;
  for (const uint32_t person : run.people) {
    const size_t z = classes[person];
    const SetDraw draw = DrawInSet(question, width, *bits++, [&](size_t place) {
      float product = 1;
      for (size_t i = 0; i < columns; ++i)
        product *= by_class[i][digits[set[place] * columns + i] * lanes + z];
      return product;
    });
    const auto inside = static_cast<Code>(-static_cast<int>(draw.inside));
    for (size_t i = 0; i < columns; ++i) {
      Code& code = codes[i][person];
      code = (digits[set[draw.place] * columns + i] & inside) | (code & ~inside);
    }
    set += width;
  }
}

/// Draws the values of a run's people, from 32 uniform `bits` each, into its question's columns.
TWOFOLD_VECTORIZED void DrawRun(const Tables& tables, std::span<const AliasTable> priors,
                                Posteriors::Run run, const uint16_t* classes, const uint32_t* bits,
                                const Columns& codes) {
  const Tables::Likelihood& question = tables.questions[run.question];
  if (question.columns.size() > 2) return DrawGroupsOf<0, 0>(tables, run, classes, bits, codes);
  const auto with = [&](auto width) {
    if (question.columns.size() == 1) {
      DrawSinglesOf<width()>(tables, priors[question.columns[0]], run, classes, bits, codes[0]);
    } else {
      DrawGroupsOf<width(), 2>(tables, run, classes, bits, codes);
    }
  };
  switch (question.width) {
    case 1:
      return with(std::integral_constant<size_t, 1>());
    case 2:
      return with(std::integral_constant<size_t, 2>());
    case 3:
      return with(std::integral_constant<size_t, 3>());
    case 4:
      return with(std::integral_constant<size_t, 4>());
    default:
      return with(std::integral_constant<size_t, 0>());
  }
}

}  // namespace

void Restorer::DrawTile(const Posteriors& tile, const Reports& reports, RandomStream& random,
                        Draws& draws) const {
  const size_t first = tile.first();
  std::vector<uint32_t> bits(tile.last() - first);
  const auto refill = [&](size_t count) {
    random.FillShort(std::as_writable_bytes(std::span(bits).first(count)));
  };
  uint16_t* classes = draws.classes.data();
  refill(bits.size());
  tile.PickClasses(first, bits, classes + first);
  for (const auto& [c, prior] : predrawn_) {
    prior.Draw({classes + first, bits.size()}, random, draws.codes.columns[c].data() + first);
  }
  for (const Posteriors::Run& run : tile.runs()) {
    Columns columns{};
    std::ranges::transform(tables_.questions[run.question].columns, columns.begin(),
                           [&](size_t c) { return draws.codes.columns[c].data(); });
    refill(run.people.size());
    DrawRun(tables_, priors_, run, classes, bits.data(), columns);
  }
  for (const auto& [q, reverse] : reversed_) {
    for (size_t person = first; person < tile.last(); ++person) {
      draws.codes.columns[tables_.questions[q].columns[0]][person] =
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
    for (const auto& [c, prior] : predrawn_) row[c] = DrawFromClass(z, c, random);
    for (const Posteriors::Run& answer : answers) {
      constexpr std::array<uint32_t, 1> kAlone = {0};
      Columns columns{};
      std::ranges::transform(tables_.questions[answer.question].columns, columns.begin(),
                             [&](size_t c) { return &row[c]; });
      const auto bits = random.Next<uint32_t>();
      DrawRun(tables_, priors_, {answer.question, kAlone, answer.sets}, &z, &bits, columns);
    }
    for (const auto& [q, reverse] : reversed_) {
      row[tables_.questions[q].columns[0]] =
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
    const std::vector<size_t>& columns = question.columns;
    const size_t own = std::ranges::find(columns, column) - columns.begin();
    if (own == columns.size()) continue;
    std::ranges::fill(weights, question.odds);
    for (const Code code : std::span(set, question.width)) {
      const Code* values = columns.size() == 1 ? &code : &question.digits[code * columns.size()];
      double others = 1;
      for (size_t i = 0; i < columns.size(); ++i)
        others *= i == own ? 1 : prior(columns[i], values[i]);
      weights[values[own]] += others;
    }
  }
  for (const auto& [q, reverse] : reversed_) {
    if (tables_.questions[q].columns[0] != column) continue;
    for (size_t x = 0; x < weights.size(); ++x) {
      weights[x] = static_cast<double>(
          tables_.plan.questions[q].channel.matrix[x][reports.answers[q].codes[person]]);
    }
  }
  for (size_t v = 0; v < weights.size(); ++v) weights[v] *= prior(column, v);
  return weights;
}

}  // namespace twofold
