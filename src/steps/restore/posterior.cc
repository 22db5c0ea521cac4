#include "steps/restore/posterior.h"

#include <algorithm>
#include <array>

#include "steps/restore/mixing.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "steps/restore/posterior.cc"
#include <hwy/foreach_target.h>
// Highway's other headers must follow the one above.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace twofold::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, kClassBlock> kTag;
using Vector = hn::Vec<decltype(kTag)>;
constexpr size_t kLanes = hn::MaxLanes(kTag);

// These floors keep products clear of subnormal numbers, which are slow.
constexpr float kLeastPosterior = 1e-15F;
constexpr float kLeastProduct = 1e-22F;

Vector Load(const float* from) { return hn::LoadU(kTag, from); }
void Store(Vector vector, float* to) { hn::StoreU(vector, kTag, to); }
Vector All(float number) { return hn::Set(kTag, number); }

/// A number for each class of one block, held in registers.
class Block {
 public:
  static constexpr size_t kVectors = kClassBlock / kLanes;

  /// The block whose vector i is `make(i)`.
  template <typename Make>
  HWY_INLINE static Block Of(Make make) {
    Block block;
#pragma GCC unroll 8
    for (size_t i = 0; i < kVectors; ++i) block.vectors_[i] = make(i);
    return block;
  }
  HWY_INLINE static Block At(const float* from) {
    return Of([&](size_t i) HWY_ATTR { return Load(from + i * kLanes); });
  }
  HWY_INLINE static Block Each(Vector vector) {
    return Of([&](size_t) HWY_ATTR { return vector; });
  }

  HWY_INLINE Block operator+(const Block& other) const {
    return Of([&](size_t i) HWY_ATTR { return hn::Add(vectors_[i], other.vectors_[i]); });
  }
  HWY_INLINE Block operator*(const Block& other) const {
    return Of([&](size_t i) HWY_ATTR { return hn::Mul(vectors_[i], other.vectors_[i]); });
  }
  HWY_INLINE Block operator/(const Block& other) const {
    return Of([&](size_t i) HWY_ATTR { return hn::Div(vectors_[i], other.vectors_[i]); });
  }
  [[nodiscard]] HWY_INLINE Block AtLeast(float least) const {
    return Of([&](size_t i) HWY_ATTR { return hn::Max(vectors_[i], All(least)); });
  }
  /// The sum of its vectors.
  [[nodiscard]] HWY_INLINE Vector Sum() const {
    Vector sum = vectors_[0];
#pragma GCC unroll 8
    for (size_t i = 1; i < kVectors; ++i) sum = hn::Add(sum, vectors_[i]);
    return sum;
  }
  HWY_INLINE void Put(float* to) const {
#pragma GCC unroll 8
    for (size_t i = 0; i < kVectors; ++i) Store(vectors_[i], to + i * kLanes);
  }

 private:
  std::array<Vector, kVectors> vectors_;
};

/// Multiplies a person's posterior by the blocks `factor(z)`, and scales it to add up to one.
template <typename Factor>
HWY_INLINE void Update(float* posterior, size_t lanes, Factor factor) {
  const Block first = Block::At(posterior) * factor(0);
  Vector sum = first.Sum();
  for (size_t z = kClassBlock; z < lanes; z += kClassBlock) {
    const Block masses = Block::At(posterior + z) * factor(z);
    masses.Put(posterior + z);
    sum = hn::Add(sum, masses.Sum());
  }
  const Block scale = Block::Each(hn::Div(All(1), hn::SumOfLanes(kTag, sum)));
  (first * scale).AtLeast(kLeastPosterior).Put(posterior);
  for (size_t z = kClassBlock; z < lanes; z += kClassBlock)
    (Block::At(posterior + z) * scale).AtLeast(kLeastPosterior).Put(posterior + z);
}

/// Takes in the values of a few columns, whose chances multiply to no less than 1e-27.
void ObserveCodes(std::span<const Posteriors::Evidence> columns, size_t rows, size_t lanes,
                  float* classes) {
  const Posteriors::Evidence first = columns[0];
  for (size_t row = 0; row < rows; ++row, classes += lanes) {
    const float* const chances = first.by_value + first.codes[row] * lanes;
    Update(classes, lanes, [&](size_t z) HWY_ATTR {
      Block product = Block::At(chances + z);
      for (const auto [by_value, codes] : columns.subspan(1))
        product = product * Block::At(by_value + codes[row] * lanes + z);
      return product;
    });
  }
}

/// One question, with its columns divided into those that are known and those that are open. It has
/// `Columns` of them, of which `Opens` are open. If both are 0, that is found out at run time.
template <size_t Columns, size_t Opens>
class Answer {
 public:
  Answer(const Mixture& tables, uint32_t question, const KnownCodes& known)
      : digits_(tables.questions[question].digits.data()),
        width_(tables.questions[question].width),
        odds_(tables.questions[question].odds),
        lanes_(tables.lanes) {
    for (size_t knowns = 0; const size_t c : tables.questions[question].columns) {
      if (known[c] != nullptr) {
        known_[knowns++] = {columns_++, known[c]};
      } else {
        open_[opens_++] = {columns_++, tables.columns[c].by_value.data()};
      }
    }
  }

  [[nodiscard]] size_t columns() const { return Columns > 0 ? Columns : columns_; }
  [[nodiscard]] size_t opens() const { return Opens > 0 ? Opens : opens_; }
  [[nodiscard]] size_t width() const { return width_; }
  [[nodiscard]] float odds() const { return odds_; }

  /// The value that a reported code gives the question's column at `place`.
  [[nodiscard]] size_t Digit(Code code, size_t place) const {
    return Columns == 1 ? code : digits_[code * columns() + place];
  }

  /// Whether a reported code agrees with what is known of the person.
  [[nodiscard]] bool Fits(Code code, size_t person) const {
    bool fits = true;
    for (size_t i = 0; i + opens() < columns(); ++i)
      fits &= Digit(code, known_[i].place) == known_[i].codes[person];
    return fits;
  }

  /// The probability of a code's open values, in the block of classes from `z` on.
  [[nodiscard]] HWY_INLINE Block Chance(Code code, size_t z) const {
    const auto of = [&](size_t i) HWY_ATTR {
      return Block::At(open_[i].by_value + Digit(code, open_[i].place) * lanes_ + z);
    };
    Block product = of(0);
    for (size_t i = 1; i < opens(); ++i)
      product = i == 1 ? product * of(i) : (product * of(i)).AtLeast(kLeastProduct);
    return product;
  }

  /// The likelihood of a person's report in that block.
  [[nodiscard]] HWY_INLINE Block Likelihood(const Code* set, size_t person, size_t z) const {
    Block sum = Block::Each(All(odds_));
    for (const Code code : std::span(set, width_)) {
      if (Fits(code, person)) sum = sum + Chance(code, z);
    }
    return sum;
  }

 private:
  struct Known {
    size_t place;
    const Code* codes;
  };
  struct Open {
    size_t place;
    const float* by_value;
  };
  const Code* digits_;
  size_t width_;
  float odds_;
  size_t lanes_;
  std::array<Known, kAutoColumns> known_;
  std::array<Open, kAutoColumns> open_;
  size_t columns_ = 0;
  size_t opens_ = 0;
};

/// Calls `use` with the question's Answer, unless all its columns are known.
template <typename Use>
HWY_INLINE void WithAnswer(const Mixture& tables, uint32_t question, const KnownCodes& known,
                           Use use) {
  const std::vector<size_t>& columns = tables.questions[question].columns;
  size_t opens = 0;
  for (const size_t c : columns) opens += known[c] == nullptr;
  if (opens == 0) return;
  if (columns.size() == 1) return use(Answer<1, 1>(tables, question, known));
  if (columns.size() > 2) return use(Answer<0, 0>(tables, question, known));
  if (opens == 1) return use(Answer<2, 1>(tables, question, known));
  use(Answer<2, 2>(tables, question, known));
}

/// Multiplies the posteriors by the likelihood of the answers, or with `undo` divides them by it.
/// `classes` starts with the person `first`.
void HearAnswers(const Mixture& tables, Posteriors::Run run, const KnownCodes& known, bool undo,
                 size_t first, float* classes) {
  WithAnswer(tables, run.question, known, [=, lanes = tables.lanes](const auto answer) HWY_ATTR {
    const Code* set = run.sets;
    for (const uint32_t person : run.people) {
      float* const posterior = classes + (person - first) * lanes;
      const auto likelihood = [&](size_t z) HWY_ATTR { return answer.Likelihood(set, person, z); };
      if (!undo) Update(posterior, lanes, likelihood);
      for (size_t z = 0; undo && z < lanes; z += kClassBlock)
        (Block::At(posterior + z) / likelihood(z)).Put(posterior + z);
      set += answer.width();
    }
  });
}

/// Raises the chances of the values that the answers report. The posteriors lack those answers.
void FavourReported(const Mixture& tables, Posteriors::Run run, const KnownCodes& known,
                    size_t column, size_t first, const float* classes, float* chances) {
  const std::vector<size_t>& columns = tables.questions[run.question].columns;
  const size_t place = std::ranges::find(columns, column) - columns.begin();
  const size_t padded = Padded(tables.plan.schema.columns[column].size());
  WithAnswer(tables, run.question, known, [=, lanes = tables.lanes](const auto answer) HWY_ATTR {
    const float gain = 1 / answer.odds();
    const Code* set = run.sets;
    for (const uint32_t person : run.people) {
      float* const own = chances + (person - first) * padded;
      for (const Code code : std::span(set, answer.width())) {
        const bool fits = answer.Fits(code, person);
        if (answer.opens() == 1) {
          own[answer.Digit(code, place)] *= 1 + gain * static_cast<float>(fits);
        } else if (fits) {
          const float* const posterior = classes + (person - first) * lanes;
          Vector sum = All(0);
          for (size_t z = 0; z < lanes; z += kClassBlock)
            sum = hn::Add(sum, (Block::At(posterior + z) * answer.Chance(code, z)).Sum());
          own[answer.Digit(code, place)] += gain * hn::GetLane(hn::SumOfLanes(kTag, sum));
        }
      }
      set += answer.width();
    }
  });
}

}  // namespace
}  // namespace twofold::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace twofold {

HWY_EXPORT(ObserveCodes);
HWY_EXPORT(HearAnswers);
HWY_EXPORT(FavourReported);

Posteriors::Posteriors(const Mixture& tables, const Reports& reports, size_t first, size_t rows)
    : tables_(tables), first_(first), rows_(rows), runs_(tables.columns.size()) {
  classes_.resize(PaddedRows(rows) * tables.lanes);
  for (size_t at = 0; at < classes_.size(); at += tables.lanes)
    std::ranges::copy(tables.class_shares, &classes_[at]);
  std::vector<Evidence> kept;
  for (size_t c = 0; c < reports.kept_codes.columns.size(); ++c) {
    const std::vector<Code>& codes = reports.kept_codes.columns[c];
    if (!codes.empty() && tables.columns[c].tells)
      kept.push_back({tables.columns[c].by_value.data(), &codes[first]});
  }
  constexpr size_t kAtOnce = 3;
  for (size_t i = 0; i < kept.size(); i += kAtOnce) {
    HWY_DYNAMIC_DISPATCH(ObserveCodes)({&kept[i], std::min(kAtOnce, kept.size() - i)}, rows,
                                       tables.lanes, classes_.data());
  }
  constexpr size_t kUsualRuns = 16;
  const KnownCodes none(tables.columns.size());
  for (uint32_t q = 0; q < reports.answers.size(); ++q) {
    const Question& question = tables.plan.questions[q];
    const auto& [people, codes] = reports.answers[q];
    const auto begin = std::ranges::lower_bound(people, first);
    const auto end = std::lower_bound(begin, people.end(), first + rows);
    if (begin == end || question.estimate_only) continue;
    const Run run{q, {begin, end}, &codes[(begin - people.begin()) * question.channel.width]};
    for (const size_t c : question.columns) {
      if (runs_[c].empty()) runs_[c].reserve(kUsualRuns);
      runs_[c].push_back(run);
    }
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
  MixChances(tables_, column, classes_.data(), rows_, chances);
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
  const Evidence drawn{tables_.columns[column].by_value.data(), known[column] + first_};
  HWY_DYNAMIC_DISPATCH(ObserveCodes)({&drawn, 1}, rows_, tables_.lanes, classes_.data());
  for (const Run& run : runs_[column])
    HWY_DYNAMIC_DISPATCH(HearAnswers)(tables_, run, known, false, first_, classes_.data());
}

}  // namespace twofold
#endif
