#include "steps/restore/posterior.h"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "steps/restore/posterior.cc"
#include <hwy/foreach_target.h>
// Highway's other headers must follow the one above.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace twofold::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, kLaneStep> kTag;
using Vector = hn::Vec<decltype(kTag)>;

// These floors keep products clear of subnormal numbers, which are slow.
constexpr float kLeastPosterior = 1e-15F;
constexpr float kLeastProduct = 1e-22F;

Vector Load(const float* from) { return hn::LoadU(kTag, from); }
void Store(Vector vector, float* to) { hn::StoreU(vector, kTag, to); }
Vector All(float number) { return hn::Set(kTag, number); }

/// Multiplies a person's posterior by `factor(lane)`, and scales it to add up to one.
template <typename Factor>
HWY_INLINE void Update(float* posterior, size_t lanes, Factor factor) {
  Vector sum = All(0);
  for (size_t z = 0; z < lanes; z += hn::Lanes(kTag)) {
    const Vector mass = hn::Mul(Load(posterior + z), factor(z));
    Store(mass, posterior + z);
    sum = hn::Add(sum, mass);
  }
  const Vector scale = hn::Div(All(1), hn::SumOfLanes(kTag, sum));
  for (size_t z = 0; z < lanes; z += hn::Lanes(kTag))
    Store(hn::Max(hn::Mul(Load(posterior + z), scale), All(kLeastPosterior)), posterior + z);
}

void ObserveCodes(const float* by_value, std::span<const Code> codes, size_t lanes,
                  float* classes) {
  for (const Code code : codes) {
    Update(classes, lanes, [&](size_t z) HWY_ATTR { return Load(by_value + code * lanes + z); });
    classes += lanes;
  }
}

/// One question, with its columns divided into those that are known and those that are open.
class Answer {
 public:
  Answer(const MixtureTables& tables, uint32_t question, const KnownCodes& known)
      : question_(tables.questions[question]), lanes_(tables.lanes) {
    for (size_t place = 0; place < question_.columns.size(); ++place) {
      const size_t c = question_.columns[place];
      if (known[c] != nullptr) {
        known_[knowns_++] = {place, known[c]};
      } else {
        open_[opens_++] = {place, tables.columns[c].by_value.data()};
      }
    }
  }

  [[nodiscard]] size_t opens() const { return opens_; }
  [[nodiscard]] size_t width() const { return question_.width; }
  [[nodiscard]] float odds() const { return question_.odds; }
  [[nodiscard]] const Code* DigitsOf(Code code) const {
    return &question_.digits[code * question_.columns.size()];
  }

  /// Whether a reported code agrees with what is known of the person.
  [[nodiscard]] bool Fits(const Code* digits, size_t person) const {
    bool fits = true;
    for (size_t i = 0; i < knowns_; ++i)
      fits &= digits[known_[i].first] == known_[i].second[person];
    return fits;
  }

  /// The probability of a code's open values, in the classes from `z` on.
  [[nodiscard]] Vector Chance(const Code* digits, size_t z) const {
    const auto of = [&](size_t i) HWY_ATTR {
      return Load(open_[i].second + digits[open_[i].first] * lanes_ + z);
    };
    Vector product = of(0);
    for (size_t i = 1; i < opens_; ++i)
      product = hn::Max(hn::Mul(product, of(i)), All(kLeastProduct));
    return product;
  }

  /// Writes the likelihood of a person's report in each class.
  void Likelihoods(const Code* set, size_t person, float* likelihoods) const {
    for (size_t z = 0; z < lanes_; z += hn::Lanes(kTag)) Store(All(odds()), likelihoods + z);
    for (const Code code : std::span(set, width())) {
      const Code* digits = DigitsOf(code);
      if (!Fits(digits, person)) continue;
      for (size_t z = 0; z < lanes_; z += hn::Lanes(kTag))
        Store(hn::Add(Load(likelihoods + z), Chance(digits, z)), likelihoods + z);
    }
  }

 private:
  const MixtureTables::Likelihood& question_;
  size_t lanes_;
  // Each has the column's place in the question.
  std::array<std::pair<size_t, const Code*>, kAutoColumns> known_;
  std::array<std::pair<size_t, const float*>, kAutoColumns> open_;
  size_t knowns_ = 0;
  size_t opens_ = 0;
};

/// Multiplies the posteriors by the likelihood of the answers, or with `undo` divides them by it.
/// `classes` starts with the person `first`.
void HearAnswers(const MixtureTables& tables, Posteriors::Run run, const KnownCodes& known,
                 bool undo, size_t first, float* classes) {
  const Answer answer(tables, run.question, known);
  if (answer.opens() == 0) return;
  const size_t lanes = tables.lanes;
  HWY_ALIGN std::array<float, kMaxClasses> likelihoods;
  const Code* set = run.sets;
  for (const uint32_t person : run.people) {
    float* posterior = classes + (person - first) * lanes;
    answer.Likelihoods(set, person, likelihoods.data());
    set += answer.width();
    if (!undo) Update(posterior, lanes, [&](size_t z) HWY_ATTR { return Load(&likelihoods[z]); });
    for (size_t z = 0; undo && z < lanes; z += hn::Lanes(kTag))
      Store(hn::Div(Load(posterior + z), Load(&likelihoods[z])), posterior + z);
  }
}

/// Multiplies the posteriors of a multiple of four people by the chances in each class.
void MixChances(const float* classes, size_t rows, const MixtureTables& tables, size_t column,
                float* chances) {
  const MixtureTables::ColumnChances& of = tables.columns[column];
  const size_t lanes = tables.lanes;
  const size_t padded = of.by_class.size() / tables.classes;
  for (size_t row = 0; row < rows && !of.tells; ++row) {
    float mass = 0;
    for (size_t z = 0; z < tables.classes; ++z) mass += classes[row * lanes + z];
    for (size_t v = 0; v < padded; v += hn::Lanes(kTag))
      Store(hn::Mul(All(mass), Load(&of.by_class[v])), chances + row * padded + v);
  }
  for (size_t row = 0; row < rows && of.tells; row += 4) {
    const float* masses = classes + row * lanes;
    for (size_t v = 0; v < padded; v += hn::Lanes(kTag)) {
      Vector a = All(0);
      Vector b = a;
      Vector c = a;
      Vector d = a;
      for (size_t z = 0; z < tables.classes; ++z) {
        const Vector chance = Load(&of.by_class[z * padded + v]);
        a = hn::MulAdd(All(masses[z]), chance, a);
        b = hn::MulAdd(All(masses[lanes + z]), chance, b);
        c = hn::MulAdd(All(masses[2 * lanes + z]), chance, c);
        d = hn::MulAdd(All(masses[3 * lanes + z]), chance, d);
      }
      float* out = chances + row * padded + v;
      Store(a, out);
      Store(b, out + padded);
      Store(c, out + 2 * padded);
      Store(d, out + 3 * padded);
    }
  }
}

/// Raises the chances of the values that the answers report. The posteriors lack those answers.
void FavourReported(const MixtureTables& tables, Posteriors::Run run, const KnownCodes& known,
                    size_t column, size_t first, const float* classes, float* chances) {
  const Answer answer(tables, run.question, known);
  const std::vector<size_t>& columns = tables.questions[run.question].columns;
  const size_t place = std::ranges::find(columns, column) - columns.begin();
  const size_t padded = Padded(tables.plan.schema.columns[column].size());
  const float gain = 1 / answer.odds();
  const Code* set = run.sets;
  for (const uint32_t person : run.people) {
    float* own = chances + (person - first) * padded;
    for (const Code code : std::span(set, answer.width())) {
      const Code* digits = answer.DigitsOf(code);
      if (!answer.Fits(digits, person)) continue;
      if (answer.opens() == 1) {
        own[digits[place]] *= 1 + gain;
        continue;
      }
      const float* posterior = classes + (person - first) * tables.lanes;
      Vector sum = All(0);
      for (size_t z = 0; z < tables.lanes; z += hn::Lanes(kTag))
        sum = hn::MulAdd(Load(posterior + z), answer.Chance(digits, z), sum);
      own[digits[place]] += gain * hn::GetLane(hn::SumOfLanes(kTag, sum));
    }
    set += answer.width();
  }
}

}  // namespace
}  // namespace twofold::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace twofold {

HWY_EXPORT(ObserveCodes);
HWY_EXPORT(HearAnswers);
HWY_EXPORT(MixChances);
HWY_EXPORT(FavourReported);

Posteriors::Posteriors(const MixtureTables& tables, const Reports& reports, size_t first,
                       size_t rows)
    : tables_(tables), first_(first), rows_(rows), runs_(tables.columns.size()) {
  classes_.reserve(Padded(rows) * tables.lanes);
  for (size_t row = 0; row < Padded(rows); ++row)
    classes_.insert(classes_.end(), tables.class_shares.begin(), tables.class_shares.end());
  for (size_t c = 0; c < reports.kept_codes.columns.size(); ++c) {
    const std::vector<Code>& kept = reports.kept_codes.columns[c];
    if (kept.empty() || !tables.columns[c].tells) continue;
    HWY_DYNAMIC_DISPATCH(ObserveCodes)(tables.columns[c].by_value.data(), {&kept[first], rows},
                                       tables.lanes, classes_.data());
  }
  const KnownCodes none(tables.columns.size());
  for (uint32_t q = 0; q < reports.answers.size(); ++q) {
    const Question& question = tables.plan.questions[q];
    const auto& [people, codes] = reports.answers[q];
    const auto begin = std::ranges::lower_bound(people, first);
    const auto end = std::lower_bound(begin, people.end(), first + rows);
    if (begin == end || question.estimate_only) continue;
    const Run run{q, {begin, end}, &codes[(begin - people.begin()) * question.channel.width]};
    for (const size_t c : question.columns) runs_[c].push_back(run);
    // A plan with a column's own matrix has one class, of which an answer tells nothing.
    if (question.channel.matrix.empty())
      HWY_DYNAMIC_DISPATCH(HearAnswers)(tables, run, none, false, first, classes_.data());
  }
}

void Posteriors::Predict(size_t column, const KnownCodes& known, float* chances) {
  const auto matrix_of = [&](const Run& run) -> const auto& {
    return tables_.plan.questions[run.question].channel.matrix;
  };
  for (const Run& run : runs_[column]) {
    if (matrix_of(run).empty())
      HWY_DYNAMIC_DISPATCH(HearAnswers)(tables_, run, known, true, first_, classes_.data());
  }
  HWY_DYNAMIC_DISPATCH(MixChances)(classes_.data(), rows_, tables_, column, chances);
  for (const Run& run : runs_[column]) {
    const auto& matrix = matrix_of(run);
    if (matrix.empty()) {
      HWY_DYNAMIC_DISPATCH(FavourReported)(tables_, run, known, column, first_, classes_.data(),
                                           chances);
      continue;
    }
    for (size_t i = 0; i < run.people.size(); ++i) {
      float* own = chances + (run.people[i] - first_) * Padded(matrix.size());
      for (size_t v = 0; v < matrix.size(); ++v)
        own[v] *= static_cast<float>(matrix[v][run.sets[i]]);
    }
  }
}

void Posteriors::Observe(size_t column, const KnownCodes& known) {
  if (!tables_.columns[column].tells && runs_[column].empty()) return;
  HWY_DYNAMIC_DISPATCH(ObserveCodes)(tables_.columns[column].by_value.data(),
                                     {known[column] + first_, rows_}, tables_.lanes,
                                     classes_.data());
  for (const Run& run : runs_[column])
    HWY_DYNAMIC_DISPATCH(HearAnswers)(tables_, run, known, false, first_, classes_.data());
}

}  // namespace twofold
#endif
