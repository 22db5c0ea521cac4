#include "restore/posterior.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "model/lanes.h"

namespace twofold {
namespace {

// No class rules a value out: an exact report must always be able to override the model.
constexpr double kLeastRelative = 1e-4;
constexpr double kLeastProbability = 1e-9;
// Floats reach down to 1e-38, and one factor may be as small as 1e-18.
constexpr float kRescaleBelow = 1e-18F;

/// The probability of `code` in a group of classes from `lane` on.
template <bool kPair>
Floats Term(const Tables::Likelihood& question, const float* first, const float* second,
            size_t lanes, Code code) {
  if constexpr (!kPair) return Load(first + code * lanes);
  const auto [a, b] = question.halves[code];
  return Load(first + a * lanes) * Load(second + b * lanes);
}

template <bool kPair>
void MultiplyIn(const Tables& tables, const Tables::Likelihood& question, const Code* set,
                float* inside, float* classes) {
  const size_t lanes = tables.lanes;
  const size_t width = question.width;
  const float outside = question.outside;
  const float* first = tables.by_class[question.first].data();
  const float* second = tables.by_class[question.second].data();
  for (size_t lane = 0; lane < lanes; lane += kFloats) {
    Floats sum = {};
    for (size_t i = 0; i < width; ++i)
      sum += Term<kPair>(question, first + lane, second + lane, lanes, set[i]);
    Store(sum, inside + lane);
    Store(Load(classes + lane) * (sum * (1 - outside) + outside), classes + lane);
  }
}

float Total(const float* classes, size_t lanes) {
  Floats sum = {};
  for (size_t lane = 0; lane < lanes; lane += kFloats) sum += Load(classes + lane);
  return Sum(sum);
}

/// Returns the factor that was taken out of `classes`, as a logarithm if `wants_scale`.
TWOFOLD_VECTORIZED double Weigh(const Tables& tables,
                                std::span<const PersonPosterior::Answer> answers,
                                const CodeBatch& kept, size_t row, bool wants_scale, float* inside,
                                float* classes, float& total) {
  const size_t lanes = tables.lanes;
  for (size_t lane = 0; lane < lanes; lane += kFloats)
    Store(Load(&tables.class_shares[lane]), classes + lane);
  double log_scale = 0;
  float bound = 1;
  const auto guard = [&](float least) {
    bound *= least;
    if (bound > kRescaleBelow) return;
    const float sum = Total(classes, lanes);
    for (size_t lane = 0; lane < lanes; lane += kFloats)
      Store(Load(classes + lane) * (1 / sum), classes + lane);
    if (wants_scale) log_scale += std::log(sum);
    bound = 1;
  };
  for (const auto& [column, least] : tables.kept) {
    const float* factor = &tables.by_class[column][kept.columns[column][row] * lanes];
    for (size_t lane = 0; lane < lanes; lane += kFloats)
      Store(Load(classes + lane) * Load(factor + lane), classes + lane);
    guard(least);
  }
  for (const auto& [q, set] : answers) {
    const Tables::Likelihood& question = tables.questions[q];
    if (question.halves.empty()) {
      MultiplyIn<false>(tables, question, set, inside, classes);
    } else {
      MultiplyIn<true>(tables, question, set, inside, classes);
    }
    inside += lanes;
    guard(question.least);
  }
  total = Total(classes, lanes);
  return log_scale;
}

/// The first of `count` weights, `stride` apart, at which their running sum passes `point`, which
/// is left with the remainder.
size_t FirstPassing(const float* weights, size_t count, size_t stride, float& point) {
  size_t found = 0;
  float sum = 0;
  float before = 0;
  for (size_t i = 0; i + 1 < count; ++i) {
    sum += weights[i * stride];
    found += sum <= point;
    before = sum <= point ? sum : before;
  }
  point -= before;
  return found;
}

/// Picks a place within a vector, and then one of the vectors.
TWOFOLD_VECTORIZED size_t PickLane(const float* classes, size_t lanes, float point) {
  constexpr size_t kPart = Floats::kPart;
  Floats groups = Load(classes);
  for (size_t lane = kFloats; lane < lanes; lane += kFloats) groups += Load(classes + lane);
  const Floats::Part places = (groups.a + groups.b) + (groups.c + groups.d);
  std::array<float, kPart> sums;
  std::memcpy(sums.data(), &places, sizeof places);
  const size_t place = FirstPassing(sums.data(), kPart, 1, point);
  return place + kPart * FirstPassing(classes + place, lanes / kPart, kPart, point);
}

TWOFOLD_VECTORIZED void AddExpected(const Tables& tables, const PersonPosterior& person,
                                    std::vector<std::vector<float>>& expected, float* spread) {
  const size_t lanes = tables.lanes;
  float* everybody = spread + expected.size() * lanes;
  for (size_t lane = 0; lane < lanes; lane += kFloats) {
    const Floats posterior = Load(person.classes() + lane) * (1 / person.total());
    AddTo(everybody + lane, posterior);
    for (size_t a = 0; a < person.answers().size(); ++a) {
      const auto [q, set] = person.answers()[a];
      const Tables::Likelihood& question = tables.questions[q];
      const float outside = question.outside;
      const Floats ratio = posterior / (Load(person.inside(a) + lane) * (1 - outside) + outside);
      const Floats gain = ratio * (1 - outside);
      const float* first = tables.by_class[question.first].data() + lane;
      const float* second = tables.by_class[question.second].data() + lane;
      float* first_sums = expected[question.first].data() + lane;
      float* second_sums = expected[question.second].data() + lane;
      AddTo(spread + question.first * lanes + lane, ratio * outside - posterior);
      if (question.halves.empty()) {
        for (const Code code : std::span(set, question.width)) {
          AddTo(first_sums + code * lanes, gain * Load(first + code * lanes));
        }
        continue;
      }
      AddTo(spread + question.second * lanes + lane, ratio * outside - posterior);
      for (const Code code : std::span(set, question.width)) {
        const Floats mass = gain * Term<true>(question, first, second, lanes, code);
        AddTo(first_sums + question.halves[code][0] * lanes, mass);
        AddTo(second_sums + question.halves[code][1] * lanes, mass);
      }
    }
  }
}

}  // namespace

Tables::Tables(const Model& model)
    : plan(*model.plan),
      classes(model.classes()),
      lanes((classes + kFloats - 1) / kFloats * kFloats),
      class_shares(lanes),
      by_class(model.columns.size()) {
  std::vector<double> log_shares;
  for (const double share : model.class_shares) log_shares.push_back(std::log(share));
  std::vector<float> least(by_class.size(), 1);
  for (size_t c = 0; c < by_class.size(); ++c) {
    const ColumnModel& column = model.columns[c];
    const size_t size = column.shares.size();
    by_class[c].resize(size * lanes);
    for (size_t z = 0; z < classes && size > 0; ++z) {
      const auto mass = [&](size_t v) {
        return column.weights[v] * (column.by_class[v * classes + z] +
                                    kLeastRelative * column.shares[v] + kLeastProbability);
      };
      double sum = 0;
      for (size_t v = 0; v < size; ++v) sum += mass(v);
      for (size_t v = 0; v < size; ++v) {
        by_class[c][v * lanes + z] = static_cast<float>(std::max(mass(v) / sum, kLeastProbability));
        least[c] = std::min(least[c], by_class[c][v * lanes + z]);
      }
      log_shares[z] += std::log(sum);
    }
    if (size > 1 && classes > 1 && !plan.schema.columns[c].is_protected())
      kept.emplace_back(c, least[c]);
  }
  const double most = std::ranges::max(log_shares);
  double sum = 0;
  for (const double share : log_shares) sum += std::exp(share - most);
  log_mass = most + std::log(sum);
  for (size_t z = 0; z < classes; ++z)
    class_shares[z] = static_cast<float>(std::exp(log_shares[z] - log_mass));

  for (const Question& asked : plan.questions) {
    Likelihood& question = questions.emplace_back();
    question.first = asked.columns.front();
    question.second = asked.columns.back();
    question.width = asked.channel.width;
    question.outside = static_cast<float>(asked.channel.outside_likelihood());
    question.odds = question.outside / (1 - question.outside);
    const bool pair = asked.columns.size() == 2;
    question.least =
        std::max(question.outside, least[question.first] * (pair ? least[question.second] : 1));
    const size_t stride = plan.schema.columns[question.second].size();
    for (size_t code = 0; pair && code < asked.channel.size; ++code) {
      question.halves.push_back(
          {static_cast<Code>(code / stride), static_cast<Code>(code % stride)});
    }
  }
}

PersonPosterior::PersonPosterior(const Tables& tables, const Reports& reports)
    : tables_(tables), reports_(reports), starts_(reports.rows() + 2), classes_(tables.lanes) {
  std::vector<uint32_t> used;
  for (uint32_t q = 0; q < reports.answers.size(); ++q) {
    const Question& question = tables.plan.questions[q];
    if (question.estimate_only || !question.channel.matrix.empty()) continue;
    used.push_back(q);
    for (const uint32_t row : reports.answers[q].rows) ++starts_[row + 2];
  }
  inside_.resize(std::ranges::max(starts_) * tables.lanes);
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  all_answers_.resize(starts_.back());
  for (const uint32_t q : used) {
    const Code* set = reports.answers[q].codes.data();
    for (const uint32_t row : reports.answers[q].rows) {
      all_answers_[starts_[row + 1]++] = {q, set};
      set += tables.questions[q].width;
    }
  }
}

double PersonPosterior::Visit(size_t row, bool wants_likelihood) {
  answers_ = std::span(all_answers_).subspan(starts_[row], starts_[row + 1] - starts_[row]);
  const double log_scale = Weigh(tables_, answers_, reports_.kept_codes, row, wants_likelihood,
                                 inside_.data(), classes_.data(), total_);
  return wants_likelihood ? log_scale + std::log(total_) + tables_.log_mass : 0;
}

size_t PersonPosterior::PickClass(float fraction) const {
  return std::min(PickLane(classes_.data(), tables_.lanes, fraction * total_), tables_.classes - 1);
}

void PersonPosterior::Accumulate(std::vector<std::vector<float>>& expected,
                                 std::vector<float>& spread) const {
  AddExpected(tables_, *this, expected, spread.data());
}

}  // namespace twofold
