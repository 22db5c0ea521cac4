#include "steps/restore/posterior.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace twofold {
namespace {

// Floats reach down to 1e-38, and one factor may be as small as 1e-18.
constexpr float kRescaleBelow = 1e-18F;

/// One question's tables, for one group of classes.
template <bool kPair>
struct Terms {
  Terms(const Tables& tables, const Tables::Likelihood& question, size_t lane)
      : first(tables.by_class[question.first].data() + lane),
        second(tables.by_class[question.second].data() + lane),
        halves(question.halves.data()),
        lanes(tables.lanes),
        width(question.width),
        outside(question.outside) {}

  [[nodiscard]] Floats Of(Code code) const {
    if constexpr (!kPair) return Load(first + code * lanes);
    return Load(first + halves[code][0] * lanes) * Load(second + halves[code][1] * lanes);
  }
  [[nodiscard]] Floats Factor(const Code* set) const {
    Floats sum = Of(set[0]);
    for (size_t i = 1; i < width; ++i) sum += Of(set[i]);
    return sum * (1 - outside) + outside;
  }

  const float* first;
  const float* second;
  const std::array<Code, 2>* halves;
  size_t lanes;
  size_t width;
  float outside;
};

template <bool kPair>
void MultiplyRun(const Tables& tables, Posteriors::Run run, size_t first, float* classes) {
  for (size_t lane = 0; lane < tables.lanes; lane += kFloats) {
    const Terms<kPair> terms(tables, tables.questions[run.question], lane);
    const Code* set = run.sets;
    for (const uint32_t person : run.people) {
      float* row = classes + (person - first) * terms.lanes + lane;
      Store(Load(row) * terms.Factor(set), row);
      set += terms.width;
    }
  }
}

TWOFOLD_VECTORIZED void MultiplyAnswers(const Tables& tables, Posteriors::Run run, size_t first,
                                        float* classes) {
  if (tables.questions[run.question].halves.empty()) {
    MultiplyRun<false>(tables, run, first, classes);
  } else {
    MultiplyRun<true>(tables, run, first, classes);
  }
}

TWOFOLD_VECTORIZED void MultiplyKept(const float* by_class, std::span<const Code> codes,
                                     size_t lanes, float* classes) {
  for (const Code code : codes) {
    for (size_t lane = 0; lane < lanes; lane += kFloats, classes += kFloats) {
      Store(Load(classes) * Load(by_class + code * lanes + lane), classes);
    }
  }
}

TWOFOLD_VECTORIZED void Repeat(const float* row, size_t lanes, size_t count, float* classes) {
  for (size_t lane = 0; lane < lanes; lane += kFloats) {
    const Floats group = Load(row + lane);
    for (size_t i = 0; i < count; ++i) Store(group, classes + i * lanes + lane);
  }
}

Floats SumOfGroups(const float* row, size_t lanes) {
  Floats sum = Load(row);
  for (size_t lane = kFloats; lane < lanes; lane += kFloats) sum += Load(row + lane);
  return sum;
}

/// Returns the logarithm of the product of the sums that the rows had.
TWOFOLD_VECTORIZED double NormalizeRows(float* classes, size_t lanes, size_t count) {
  double log_product = 0;
  double product = 1;
  for (size_t i = 0; i < count; ++i, classes += lanes) {
    const float sum = Sum(SumOfGroups(classes, lanes));
    for (size_t lane = 0; lane < lanes; lane += kFloats) {
      Store(Load(classes + lane) * (1 / sum), classes + lane);
    }
    product *= sum;
    if (product < 1e-260) log_product += std::log(std::exchange(product, 1));
  }
  return log_product + std::log(product);
}

/// The first of `count` weights, `stride` apart, at which their running sum passes `point`.
size_t FirstPassing(const float* weights, size_t count, size_t stride, float point) {
  size_t found = 0;
  for (size_t i = 0; i + 1 < count; ++i) {
    point -= weights[i * stride];
    found += point >= 0;
  }
  return found;
}

/// Picks a place within a vector, and then one of the vectors.
TWOFOLD_VECTORIZED void PickLanes(const float* row, const Tables& tables,
                                  std::span<const uint32_t> bits, uint16_t* picked) {
  constexpr size_t kPart = Floats::kPart;
  constexpr Floats::Part kZero = {};
  const size_t lanes = tables.lanes;
  for (const uint32_t word : bits) {
    const Floats groups = SumOfGroups(row, lanes);
    Floats::Part sums = (groups.a + groups.b) + (groups.c + groups.d);
    sums += __builtin_shufflevector(sums, kZero, 8, 0, 1, 2, 3, 4, 5, 6);
    sums += __builtin_shufflevector(sums, kZero, 8, 8, 0, 1, 2, 3, 4, 5);
    sums += __builtin_shufflevector(sums, kZero, 8, 8, 8, 8, 0, 1, 2, 3);
    std::array<float, kPart + 1> before{};
    std::memcpy(&before[1], &sums, sizeof sums);
    const float point = (static_cast<float>(word >> 9) + 0.5F) * 0x1p-23F * before[kPart];
    const auto passed = sums <= point;
    const auto four = __builtin_shufflevector(passed, passed, 0, 1, 2, 3) +
                      __builtin_shufflevector(passed, passed, 4, 5, 6, 7);
    const auto two = four + __builtin_shufflevector(four, four, 2, 3, 0, 1);
    const size_t place = std::min<size_t>(-(two[0] + two[1]), kPart - 1);
    const size_t lane =
        place + kPart * FirstPassing(row + place, lanes / kPart, kPart, point - before[place]);
    *picked++ = static_cast<uint16_t>(std::min(lane, tables.classes - 1));
    row += lanes;
  }
}

/// The expected people with value v in class z are the class's probability of v, times the sum of
/// `gains` at (v, z), at (size, z), and the posteriors of z.
template <bool kPair>
void AddRunGains(const Tables& tables, Posteriors::Run run, size_t first, const float* classes,
                 std::vector<AlignedFloats>& gains) {
  const Tables::Likelihood& question = tables.questions[run.question];
  const size_t lanes = tables.lanes;
  for (size_t lane = 0; lane < lanes; lane += kFloats) {
    const Terms<kPair> terms(tables, question, lane);
    float* first_gains = gains[question.first].data() + lane;
    float* second_gains = gains[question.second].data() + lane;
    Floats spread = {};
    const Code* set = run.sets;
    for (const uint32_t person : run.people) {
      const Floats posterior = Load(classes + (person - first) * lanes + lane);
      const Floats ratio = posterior / terms.Factor(set);
      const Floats gain = ratio * (1 - terms.outside);
      spread += ratio * terms.outside - posterior;
      for (const Code* end = set + terms.width; set != end; ++set) {
        if constexpr (kPair) {
          const auto [a, b] = terms.halves[*set];
          AddTo(first_gains + a * lanes, gain * Load(terms.second + b * lanes));
          AddTo(second_gains + b * lanes, gain * Load(terms.first + a * lanes));
        } else {
          AddTo(first_gains + *set * lanes, gain);
        }
      }
    }
    AddTo(first_gains + tables.by_class[question.first].size(), spread);
    if (kPair) AddTo(second_gains + tables.by_class[question.second].size(), spread);
  }
}

TWOFOLD_VECTORIZED void AddPeople(const Tables& tables, const Posteriors& tile,
                                  const float* classes, std::vector<AlignedFloats>& gains,
                                  std::vector<std::vector<double>>& people) {
  const size_t lanes = tables.lanes;
  for (const Posteriors::Run& run : tile.runs()) {
    if (tables.questions[run.question].halves.empty()) {
      AddRunGains<false>(tables, run, tile.first(), classes, gains);
    } else {
      AddRunGains<true>(tables, run, tile.first(), classes, gains);
    }
  }
  for (size_t lane = 0; lane < lanes; lane += kFloats) {
    Floats everybody = {};
    for (size_t i = 0; i < tile.last() - tile.first(); ++i)
      everybody += Load(classes + i * lanes + lane);
    for (size_t c = 0; c < people.size(); ++c) {
      const Floats spread = everybody + Load(&gains[c][people[c].size() * lanes + lane]);
      for (size_t v = 0, i = lane; v < people[c].size(); ++v, i += lanes) {
        people[c][v] += Sum(Load(&tables.by_class[c][i]) * (Load(&gains[c][i]) + spread));
      }
    }
  }
}

}  // namespace

Posteriors::Posteriors(const Tables& tables, const Reports& reports)
    : tables_(tables), reports_(reports) {
  // A tile also has costs for each question and each value, which its people must outweigh.
  size_t values = 0;
  for (const Column& column : tables.plan.schema.columns) values += column.size();
  tile_rows_ = std::clamp<size_t>(std::max(8 * tables.questions.size(), values), 256, 2048);
  classes_.resize(std::min(tile_rows_, reports.rows()) * tables.lanes);
  for (uint32_t q = 0; q < reports.answers.size(); ++q) {
    const Question& question = tables.plan.questions[q];
    if (!question.estimate_only && question.channel.matrix.empty()) cursors_.emplace_back(q, 0);
  }
}

bool Posteriors::Next() {
  first_ = last_;
  last_ = std::min(first_ + tile_rows_, reports_.rows());
  if (first_ == last_) return false;
  runs_.clear();
  for (auto& [q, done] : cursors_) {
    const Answers& answers = reports_.answers[q];
    const std::span<const uint32_t> rest = std::span(answers.rows).subspan(done);
    const size_t count = std::ranges::lower_bound(rest, last_) - rest.begin();
    if (count == 0) continue;
    runs_.push_back({q, rest.first(count), &answers.codes[done * tables_.questions[q].width]});
    done += count;
  }

  bound_ = 1;
  log_scale_ = 0;
  Repeat(tables_.class_shares.data(), tables_.lanes, last_ - first_, classes_.data());
  for (const auto& [column, least] : tables_.kept) {
    MultiplyKept(tables_.by_class[column].data(),
                 std::span(reports_.kept_codes.columns[column]).subspan(first_, last_ - first_),
                 tables_.lanes, classes_.data());
    Guard(least);
  }
  const bool many_factors = tables_.least_product < kRescaleBelow;
  for (const Run& run : runs_) {
    MultiplyAnswers(tables_, run, first_, classes_.data());
    if (many_factors) Guard(tables_.questions[run.question].least);
  }
  return true;
}

void Posteriors::Guard(float least) {
  bound_ *= least;
  if (bound_ < kRescaleBelow) Normalize();
}

void Posteriors::Normalize() {
  log_scale_ += NormalizeRows(classes_.data(), tables_.lanes, last_ - first_);
  bound_ = 1;
}

std::vector<Posteriors::Run> Posteriors::AnswersOf(size_t person) const {
  std::vector<Run> answers;
  for (const auto& [q, people, sets] : runs_) {
    const size_t i = std::ranges::lower_bound(people, person) - people.begin();
    if (i == people.size() || people[i] != person) continue;
    answers.push_back({q, people.subspan(i, 1), sets + i * tables_.questions[q].width});
  }
  return answers;
}

void Posteriors::PickClasses(size_t person, std::span<const uint32_t> bits,
                             uint16_t* classes) const {
  PickLanes(&classes_[(person - first_) * tables_.lanes], tables_, bits, classes);
}

double Posteriors::AddExpected(std::vector<std::vector<double>>& people) {
  Normalize();
  gains_.resize(people.size());
  for (size_t c = 0; c < people.size(); ++c) {
    gains_[c].assign((people[c].size() + 1) * tables_.lanes, 0);
  }
  AddPeople(tables_, *this, classes_.data(), gains_, people);
  return log_scale_ + static_cast<double>(last_ - first_) * tables_.log_mass;
}

}  // namespace twofold
