#include "steps/restore/rounding_loops.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "steps/restore/rounding_loops.cc"
#include <hwy/foreach_target.h>
// Highway's other headers must follow the one above.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace twofold::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, Tables::kLaneStep> kClasses;
constexpr hn::CappedTag<float, kValueStep> kValues;
using Vector = hn::Vec<decltype(kValues)>;

// Smaller numbers count as zero, because subnormal ones are slow.
constexpr float kTiny = 1e-20F;

Vector Load(const float* from) { return hn::LoadU(kValues, from); }
void Store(Vector vector, float* to) { hn::StoreU(vector, kValues, to); }
Vector All(float number) { return hn::Set(kValues, number); }

float Dot(const float* x, const float* y, size_t lanes) {
  auto sum = hn::Zero(kClasses);
  for (size_t z = 0; z < lanes; z += hn::Lanes(kClasses)) {
    sum = hn::MulAdd(hn::LoadU(kClasses, x + z), hn::LoadU(kClasses, y + z), sum);
  }
  return hn::GetLane(hn::SumOfLanes(kClasses, sum));
}

void Predict(const Tables& tables, size_t column, const float* classes, float* chances) {
  const Aligned<float>& by_class = tables.by_class[column];
  for (size_t at = 0; at < by_class.size(); at += tables.lanes) {
    *chances++ = Dot(classes, &by_class[at], tables.lanes);
  }
}

void Observe(const Tables& tables, size_t column, Code value, float* classes) {
  const float* likelihoods = &tables.by_class[column][value * tables.lanes];
  const auto scale = hn::Set(kClasses, 1 / Dot(classes, likelihoods, tables.lanes));
  for (size_t z = 0; z < tables.lanes; z += hn::Lanes(kClasses)) {
    const auto mass = hn::Mul(hn::LoadU(kClasses, classes + z),
                              hn::Mul(hn::LoadU(kClasses, likelihoods + z), scale));
    hn::StoreU(hn::IfThenElseZero(hn::Gt(mass, hn::Set(kClasses, kTiny)), mass), kClasses,
               classes + z);
  }
}

void Raise(std::span<float> chances, float power) {
  for (size_t i = 0; i < chances.size(); i += hn::Lanes(kValues)) {
    const Vector chance = Load(&chances[i]);
    const Vector logarithm = hn::Log(kValues, hn::Max(chance, All(kTiny)));
    Store(hn::IfThenElseZero(hn::Gt(chance, All(0)),
                             hn::Exp(kValues, hn::Mul(All(power), logarithm))),
          &chances[i]);
  }
}

void Rake(std::span<float> chances, size_t padded, const Grid& factors, Grid& sums) {
  for (size_t person = 0; person * padded < chances.size(); ++person) {
    float* row = &chances[person * padded];
    const float* by = &factors.cells[factors.PlaceOf(person)];
    float* sum = sums.RowOf(person);
    Vector total = All(0);
    for (size_t v = 0; v < padded; v += hn::Lanes(kValues))
      total = hn::MulAdd(Load(row + v), Load(by + v), total);
    const Vector scale = hn::Div(All(1), hn::SumOfLanes(kValues, total));
    for (size_t v = 0; v < padded; v += hn::Lanes(kValues)) {
      const Vector raked = hn::Mul(hn::Mul(Load(row + v), Load(by + v)), scale);
      const Vector chance = hn::IfThenElseZero(hn::Gt(raked, All(kTiny)), raked);
      Store(chance, row + v);
      Store(hn::Add(Load(sum + v), chance), sum + v);
    }
  }
}

void Lean(std::span<float> chances, size_t person, float gain, std::span<Grid> debts) {
  constexpr float kMostLean = 12;
  for (size_t v = 0; v < chances.size(); v += hn::Lanes(kValues)) {
    const Vector chance = Load(&chances[v]);
    Vector sum = All(0);
    for (Grid& table : debts) {
      float* cells = table.RowOf(person) + v;
      const Vector debt = hn::Add(Load(cells), chance);
      Store(debt, cells);
      sum = hn::Add(sum, debt);
    }
    const Vector lean = hn::Clamp(hn::Mul(All(gain), sum), All(-kMostLean), All(kMostLean));
    Store(hn::Mul(chance, hn::Exp(kValues, lean)), &chances[v]);
  }
}

}  // namespace
}  // namespace twofold::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace twofold {

HWY_EXPORT(Predict);
HWY_EXPORT(Observe);
HWY_EXPORT(Raise);
HWY_EXPORT(Rake);
HWY_EXPORT(Lean);

void PredictValues(const Tables& tables, size_t column, const float* classes, float* chances) {
  HWY_DYNAMIC_DISPATCH(Predict)(tables, column, classes, chances);
}

void ObserveValue(const Tables& tables, size_t column, Code value, float* classes) {
  HWY_DYNAMIC_DISPATCH(Observe)(tables, column, value, classes);
}

void RaiseChances(std::span<float> chances, float power) {
  HWY_DYNAMIC_DISPATCH(Raise)(chances, power);
}

void RakeChances(std::span<float> chances, size_t padded, const Grid& factors, Grid& sums) {
  HWY_DYNAMIC_DISPATCH(Rake)(chances, padded, factors, sums);
}

void LeanChances(std::span<float> chances, size_t person, float gain, std::span<Grid> debts) {
  HWY_DYNAMIC_DISPATCH(Lean)(chances, person, gain, debts);
}

}  // namespace twofold
#endif
