#include "steps/restore/posterior.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "steps/restore/posterior.cc"
#include <hwy/foreach_target.h>
// Highway's other headers must follow the one above.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace twofold::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, Tables::kLaneStep> kTag;
using Vector = hn::Vec<decltype(kTag)>;

Vector Load(const float* from) { return hn::LoadU(kTag, from); }
void Store(Vector vector, float* to) { hn::StoreU(vector, kTag, to); }
Vector All(float number) { return hn::Set(kTag, number); }
float Sum(Vector vector) { return hn::GetLane(hn::SumOfLanes(kTag, vector)); }
void AddTo(float* sums, Vector vector) { Store(hn::Add(Load(sums), vector), sums); }

// The loops take one person at a time, so that they pass through memory in order.

/// One question's tables. A `kColumns` of zero stands for any number. Each result is for the vector
/// of classes that starts at `lane`.
template <size_t kColumns>
struct Terms {
  Terms(const Tables& tables, const Tables::Likelihood& question)
      : count(question.columns.size()),
        digits(question.digits.data()),
        lanes(tables.lanes),
        width(question.width),
        outside(question.outside) {
    for (size_t i = 0; i < columns(); ++i)
      by_class[i] = tables.by_class[question.columns[i]].data();
  }

  [[nodiscard]] size_t columns() const { return kColumns > 0 ? kColumns : count; }
  /// Where the row of the value starts that `code` has in column `i`.
  [[nodiscard]] size_t RowOf(Code code, size_t i) const {
    return (kColumns == 1 ? code : digits[code * columns() + i]) * lanes;
  }
  [[nodiscard]] Vector Of(Code code, size_t i, size_t lane) const {
    return Load(by_class[i] + RowOf(code, i) + lane);
  }
  [[nodiscard]] Vector Product(Code code, size_t lane) const {
    Vector product = Of(code, 0, lane);
    for (size_t i = 1; i < columns(); ++i) product = Times(product, Of(code, i, lane));
    return product;
  }
  [[nodiscard]] Vector Factor(const Code* set, size_t lane) const {
    Vector sum = Product(set[0], lane);
    for (size_t i = 1; i < width; ++i) sum = hn::Add(sum, Product(set[i], lane));
    return hn::MulAdd(sum, All(1 - outside), All(outside));
  }
  /// A long product could become subnormal, which is slow. This floor is far below any `outside`.
  [[nodiscard]] static Vector Times(Vector product, Vector factor) {
    return kColumns > 0 ? hn::Mul(product, factor) : hn::Max(hn::Mul(product, factor), All(1e-26F));
  }

  std::array<const float*, (kColumns > 0 ? kColumns : kAutoColumns)> by_class;
  size_t count;
  const Code* digits;
  size_t lanes;
  size_t width;
  float outside;
};

template <size_t kColumns>
void MultiplyRun(const Tables& tables, Posteriors::Run run, size_t first, float* classes) {
  const Terms<kColumns> terms(tables, tables.questions[run.question]);
  const Code* set = run.sets;
  for (const uint32_t person : run.people) {
    float* row = classes + (person - first) * terms.lanes;
    for (size_t lane = 0; lane < terms.lanes; lane += hn::Lanes(kTag))
      Store(hn::Mul(Load(row + lane), terms.Factor(set, lane)), row + lane);
    set += terms.width;
  }
}

void MultiplyAnswers(const Tables& tables, Posteriors::Run run, size_t first, float* classes) {
  const size_t columns = tables.questions[run.question].columns.size();
  (columns == 1   ? MultiplyRun<1>
   : columns == 2 ? MultiplyRun<2>
                  : MultiplyRun<0>)(tables, run, first, classes);
}

void MultiplyKept(const float* by_class, std::span<const Code> codes, size_t lanes,
                  float* classes) {
  for (const Code code : codes) {
    const float* factors = by_class + code * lanes;
    for (size_t lane = 0; lane < lanes; lane += hn::Lanes(kTag))
      Store(hn::Mul(Load(classes + lane), Load(factors + lane)), classes + lane);
    classes += lanes;
  }
}

void Repeat(const float* row, size_t lanes, size_t count, float* classes) {
  for (size_t i = 0; i < count; ++i, classes += lanes) {
    for (size_t lane = 0; lane < lanes; lane += hn::Lanes(kTag))
      Store(Load(row + lane), classes + lane);
  }
}

template <typename Tag>
auto SumOfVectors(Tag tag, const float* row, size_t lanes) {
  auto sum = hn::LoadU(tag, row);
  for (size_t lane = hn::Lanes(tag); lane < lanes; lane += hn::Lanes(tag))
    sum = hn::Add(sum, hn::LoadU(tag, row + lane));
  return sum;
}

/// Returns the logarithm of the product of the sums that the rows had.
double NormalizeRows(float* classes, size_t lanes, size_t count) {
  double log_product = 0;
  double product = 1;
  for (size_t i = 0; i < count; ++i, classes += lanes) {
    const float sum = Sum(SumOfVectors(kTag, classes, lanes));
    for (size_t lane = 0; lane < lanes; lane += hn::Lanes(kTag))
      Store(hn::Mul(Load(classes + lane), All(1 / sum)), classes + lane);
    product *= sum;
    if (product < 1e-260) log_product += std::log(std::exchange(product, 1));
  }
  return log_product + std::log(product);
}

/// Draws from each row by inversion: first a place within a vector, and then one of the vectors.
void PickLanes(const float* row, const Tables& tables, std::span<const uint32_t> bits,
               uint16_t* picked) {
  constexpr size_t kMost = 8;
  constexpr hn::CappedTag<float, kMost> kNarrow;
  // Read from place kMost − i, this has ones from place i on.
  static constexpr std::array<float, 2 * kMost> kStep = {0, 0, 0, 0, 0, 0, 0, 0,
                                                         1, 1, 1, 1, 1, 1, 1, 1};
  const size_t places = hn::Lanes(kNarrow);
  const size_t lanes = tables.lanes;
  std::array<float, kMost> sums{};
  std::array<float, kMost + 1> before{};
  for (const uint32_t word : bits) {
    hn::StoreU(SumOfVectors(kNarrow, row, lanes), kNarrow, sums.data());
    auto running = hn::Zero(kNarrow);
    for (size_t i = 0; i < places; ++i) {
      running =
          hn::MulAdd(hn::Set(kNarrow, sums[i]), hn::LoadU(kNarrow, &kStep[kMost - i]), running);
    }
    hn::StoreU(running, kNarrow, &before[1]);
    float point = (static_cast<float>(word >> 9) + 0.5F) * 0x1p-23F * before[places];
    const size_t place =
        std::min(hn::CountTrue(kNarrow, hn::Le(running, hn::Set(kNarrow, point))), places - 1);
    point -= before[place];
    size_t passed = 0;
    for (size_t lane = place; lane + places < lanes; lane += places) {
      point -= row[lane];
      passed += point >= 0;
    }
    *picked++ = static_cast<uint16_t>(std::min(place + passed * places, tables.classes - 1));
    row += lanes;
  }
}

/// The expected people with value v in class z are the class's probability of v, times the sum of
/// `gains` at (v, z), at (size, z), and the posteriors of z.
template <size_t kColumns>
void AddRunGains(const Tables& tables, Posteriors::Run run, size_t first, const float* classes,
                 std::vector<Aligned<float>>& gains) {
  const Tables::Likelihood& question = tables.questions[run.question];
  const Terms<kColumns> terms(tables, question);
  std::array<float*, kAutoColumns> column_gains{};
  for (size_t i = 0; i < terms.columns(); ++i) column_gains[i] = gains[question.columns[i]].data();
  Aligned<float> every_value(terms.lanes);
  const Code* set = run.sets;
  for (const uint32_t person : run.people) {
    const float* row = classes + (person - first) * terms.lanes;
    for (size_t lane = 0; lane < terms.lanes; lane += hn::Lanes(kTag)) {
      const Vector posterior = Load(row + lane);
      const Vector ratio = hn::Div(posterior, terms.Factor(set, lane));
      const Vector gain = hn::Mul(ratio, All(1 - terms.outside));
      AddTo(&every_value[lane], hn::MulSub(ratio, All(terms.outside), posterior));
      for (const Code code : std::span(set, terms.width)) {
        const Vector all = kColumns > 0 ? gain : hn::Mul(gain, terms.Product(code, lane));
        for (size_t i = 0; i < terms.columns(); ++i) {
          // The gain times the probabilities of the code's other values.
          AddTo(column_gains[i] + terms.RowOf(code, i) + lane,
                kColumns == 1   ? gain
                : kColumns == 2 ? hn::Mul(gain, terms.Of(code, 1 - i, lane))
                                : hn::Div(all, hn::Max(terms.Of(code, i, lane), All(1e-9F))));
        }
      }
    }
    set += terms.width;
  }
  for (size_t i = 0; i < terms.columns(); ++i) {
    float* last_row = column_gains[i] + tables.by_class[question.columns[i]].size();
    for (size_t lane = 0; lane < terms.lanes; lane += hn::Lanes(kTag))
      AddTo(last_row + lane, Load(&every_value[lane]));
  }
}

void AddPeople(const Tables& tables, const Posteriors& tile, const float* classes,
               std::vector<Aligned<float>>& gains, std::vector<std::vector<double>>& people) {
  const size_t lanes = tables.lanes;
  for (const Posteriors::Run& run : tile.runs()) {
    const size_t columns = tables.questions[run.question].columns.size();
    (columns == 1   ? AddRunGains<1>
     : columns == 2 ? AddRunGains<2>
                    : AddRunGains<0>)(tables, run, tile.first(), classes, gains);
  }
  for (size_t lane = 0; lane < lanes; lane += hn::Lanes(kTag)) {
    Vector everybody = All(0);
    for (size_t i = 0; i < tile.last() - tile.first(); ++i)
      everybody = hn::Add(everybody, Load(classes + i * lanes + lane));
    for (size_t c = 0; c < people.size(); ++c) {
      const Vector every_value =
          hn::Add(everybody, Load(&gains[c][people[c].size() * lanes + lane]));
      for (size_t v = 0, i = lane; v < people[c].size(); ++v, i += lanes) {
        people[c][v] +=
            Sum(hn::Mul(Load(&tables.by_class[c][i]), hn::Add(Load(&gains[c][i]), every_value)));
      }
    }
  }
}

}  // namespace
}  // namespace twofold::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace twofold {

HWY_EXPORT(Repeat);
HWY_EXPORT(MultiplyKept);
HWY_EXPORT(MultiplyAnswers);
HWY_EXPORT(NormalizeRows);
HWY_EXPORT(PickLanes);
HWY_EXPORT(AddPeople);

// Floats reach down to 1e-38, and one factor may be as small as 1e-18.
constexpr float kRescaleBelow = 1e-18F;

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
  HWY_DYNAMIC_DISPATCH(Repeat)(tables_.class_shares.data(), tables_.lanes, last_ - first_,
                               classes_.data());
  for (const auto& [column, least] : tables_.kept) {
    HWY_DYNAMIC_DISPATCH(MultiplyKept)(
        tables_.by_class[column].data(),
        std::span(reports_.kept_codes.columns[column]).subspan(first_, last_ - first_),
        tables_.lanes, classes_.data());
    Guard(least);
  }
  const bool many_factors = tables_.least_product < kRescaleBelow;
  for (const Run& run : runs_) {
    HWY_DYNAMIC_DISPATCH(MultiplyAnswers)(tables_, run, first_, classes_.data());
    if (many_factors) Guard(tables_.questions[run.question].least);
  }
  return true;
}

void Posteriors::Guard(float least) {
  bound_ *= least;
  if (bound_ < kRescaleBelow) Normalize();
}

void Posteriors::Normalize() {
  log_scale_ += HWY_DYNAMIC_DISPATCH(NormalizeRows)(classes_.data(), tables_.lanes, last_ - first_);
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
  HWY_DYNAMIC_DISPATCH(PickLanes)(&classes_[(person - first_) * tables_.lanes], tables_, bits,
                                  classes);
}

double Posteriors::AddExpected(std::vector<std::vector<double>>& people) {
  Normalize();
  gains_.resize(people.size());
  for (size_t c = 0; c < people.size(); ++c) {
    gains_[c].assign((people[c].size() + 1) * tables_.lanes, 0);
  }
  HWY_DYNAMIC_DISPATCH(AddPeople)(tables_, *this, classes_.data(), gains_, people);
  return log_scale_ + static_cast<double>(last_ - first_) * tables_.log_mass;
}

}  // namespace twofold
#endif
