#include "steps/restore/chances.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "steps/restore/posterior.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "steps/restore/chances.cc"
#include <hwy/foreach_target.h>
// Highway's other headers must follow the one above.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace twofold::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, kLaneStep> kValues;
constexpr hn::RebindToSigned<decltype(kValues)> kWholes;
using Floats = hn::Vec<decltype(kValues)>;

constexpr float kMostLean = 12;
/// A chance counts as none if its logarithm is further than this below the person's largest.
constexpr float kLogRange = 45;
constexpr float kLogOfNone = -1e36F;

Floats Get(const float* from) { return hn::LoadU(kValues, from); }
void Put(Floats vector, float* to) { hn::StoreU(vector, kValues, to); }
Floats Each(float number) { return hn::Set(kValues, number); }

/// e to the power of `x` held within ±`most`, to six digits. It is twice as fast as Highway's Exp,
/// whose range and last digit are not needed here.
HWY_INLINE Floats BoundedExp(Floats x, float most) {
  const Floats twos = hn::Mul(hn::Clamp(x, Each(-most), Each(most)), Each(1.442695F));
  const Floats whole = hn::Round(twos);
  const Floats part = hn::Sub(twos, whole);
  Floats power = Each(1.333356e-3F);
  for (const float term : {9.618129e-3F, 5.550411e-2F, 0.2402265F, 0.6931472F, 1.0F})
    power = hn::MulAdd(power, part, Each(term));
  const auto exponent = hn::ShiftLeft<23>(hn::ConvertTo(kWholes, whole));
  return hn::BitCast(kValues, hn::Add(hn::BitCast(kWholes, power), exponent));
}

/// The sum of a person's lists in every table, at the values from `cells` on.
HWY_INLINE Floats SumOfLists(const float* cells, std::span<const uint32_t> places, size_t person) {
  Floats sum = Each(0);
  for (size_t i = person; i < places.size(); i += kTilePeople)
    sum = hn::Add(sum, Get(cells + places[i]));
  return sum;
}

HWY_INLINE void AddToLists(Floats amounts, float* cells, std::span<const uint32_t> places,
                           size_t person) {
  for (size_t i = person; i < places.size(); i += kTilePeople) {
    float* list = cells + places[i];
    Put(hn::Add(Get(list), amounts), list);
  }
}

void Logarithms(std::span<float> chances) {
  for (size_t at = 0; at < chances.size(); at += hn::Lanes(kValues)) {
    const Floats chance = Get(&chances[at]);
    const Floats logarithm = hn::Log(kValues, hn::Max(chance, Each(1e-37F)));
    Put(hn::IfThenElse(hn::Gt(chance, Each(0)), logarithm, Each(kLogOfNone)), &chances[at]);
  }
}

double Weigh(const TileChances tile, float* chances) {
  // Each loop is short, so that the processor can work on several people at a time.
  alignas(64) std::array<float, kTilePeople> tops{};
  alignas(64) std::array<float, kTilePeople> totals{};
  for (size_t person = 0, at = 0; person < tile.rows; ++person) {
    Floats top = Each(kLogOfNone);
    for (size_t v = 0; v < tile.padded; v += hn::Lanes(kValues), at += hn::Lanes(kValues)) {
      const Floats sum = hn::MulAdd(Get(tile.prior + at), Each(tile.power),
                                    SumOfLists(tile.effects + v, tile.places, person));
      Put(sum, chances + at);
      top = hn::Max(top, sum);
    }
    tops[person] = hn::GetLane(hn::MaxOfLanes(kValues, top));
  }
  for (size_t person = 0, at = 0; person < tile.rows; ++person) {
    Floats total = Each(0);
    for (size_t v = 0; v < tile.padded; v += hn::Lanes(kValues), at += hn::Lanes(kValues)) {
      const Floats below = hn::Sub(Get(chances + at), Each(tops[person]));
      const Floats mass =
          hn::IfThenElseZero(hn::Gt(below, Each(-kLogRange)), BoundedExp(below, kLogRange));
      Put(mass, chances + at);
      total = hn::Add(total, mass);
    }
    totals[person] = hn::GetLane(hn::SumOfLanes(kValues, total));
  }
  for (size_t person = 0, at = 0; person < tile.rows; ++person) {
    const Floats scale = Each(1 / totals[person]);
    for (size_t v = 0; v < tile.padded; v += hn::Lanes(kValues), at += hn::Lanes(kValues))
      Put(hn::Mul(Get(chances + at), scale), chances + at);
  }
  if (tile.people == nullptr) return 0;
  Logarithms(std::span(totals).first(Padded(tile.rows)));
  double logarithm = 0;
  for (size_t person = 0; person < tile.rows; ++person)
    logarithm += tile.people[person] * (double{tops[person]} + totals[person]);
  return logarithm;
}

void Expect(const TileChances tile, const float* chances, float* expected, float* variances) {
  for (size_t person = 0, at = 0; person < tile.rows; ++person) {
    for (size_t v = 0; v < tile.padded; v += hn::Lanes(kValues), at += hn::Lanes(kValues)) {
      const Floats chance = Get(chances + at);
      const Floats people = hn::Mul(chance, Each(tile.people[person]));
      AddToLists(people, expected + v, tile.places, person);
      if (variances != nullptr)
        AddToLists(hn::NegMulAdd(people, chance, people), variances + v, tile.places, person);
    }
  }
}

/// The first value at which the running sum of `masses` passes `point`.
HWY_INLINE size_t Invert(const float* masses, size_t padded, float point) {
  const auto places = hn::Iota(kWholes, 0);
  const auto add_earlier = [&](Floats sums, int by) HWY_ATTR {
    const auto from = hn::Max(hn::Sub(places, hn::Set(kWholes, by)), hn::Zero(kWholes));
    const Floats earlier = hn::TableLookupLanes(sums, hn::IndicesFromVec(kValues, from));
    const auto has = hn::Gt(hn::Iota(kValues, 1), Each(static_cast<float>(by)));
    return hn::Add(sums, hn::IfThenElseZero(has, earlier));
  };
  const auto last =
      hn::IndicesFromVec(kValues, hn::Set(kWholes, static_cast<int>(hn::Lanes(kValues)) - 1));
  Floats left = Each(point);
  size_t value = 0;
  for (size_t v = 0; v < padded; v += hn::Lanes(kValues)) {
    const Floats sums = add_earlier(add_earlier(add_earlier(Get(masses + v), 1), 2), 4);
    value += hn::CountTrue(kValues, hn::Le(sums, left));
    left = hn::Sub(left, hn::TableLookupLanes(sums, last));
  }
  if (value < padded && masses[value] > 0) [[likely]] {
    return value;
  }
  // Rounding has led to a value without a chance.
  return std::max_element(masses, masses + padded) - masses;
}

void Draw(size_t rows, size_t padded, const float* chances, const Debts debts, const uint32_t* bits,
          float* leaning, Code* values) {
  for (size_t person = 0; person < rows; ++person, chances += padded) {
    const float uniform = (static_cast<float>(bits[person] >> 9) + 0.5F) * 0x1p-23F;
    if (debts.places.empty()) {
      values[person] = static_cast<Code>(Invert(chances, padded, uniform));
      continue;
    }
    Floats total = Each(0);
    for (size_t v = 0; v < padded; v += hn::Lanes(kValues)) {
      const Floats lean =
          hn::Mul(Each(debts.lean), SumOfLists(debts.cells + v, debts.places, person));
      const Floats mass = hn::Mul(Get(chances + v), BoundedExp(lean, kMostLean));
      Put(mass, leaning + v);
      total = hn::Add(total, mass);
    }
    const size_t value =
        Invert(leaning, padded, uniform * hn::GetLane(hn::SumOfLanes(kValues, total)));
    values[person] = static_cast<Code>(value);
    for (size_t v = 0; v < padded; v += hn::Lanes(kValues)) {
      const auto is_drawn =
          hn::Eq(hn::Iota(kValues, 0), Each(static_cast<float>(value) - static_cast<float>(v)));
      const Floats owed = hn::Sub(Get(chances + v), hn::IfThenElseZero(is_drawn, Each(1)));
      AddToLists(owed, debts.cells + v, debts.places, person);
    }
  }
}

}  // namespace
}  // namespace twofold::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace twofold {

HWY_EXPORT(Logarithms);
HWY_EXPORT(Weigh);
HWY_EXPORT(Expect);
HWY_EXPORT(Draw);

void TakeLogarithms(std::span<float> chances) { HWY_DYNAMIC_DISPATCH(Logarithms)(chances); }

double WeighValues(const TileChances& tile, float* chances) {
  return HWY_DYNAMIC_DISPATCH(Weigh)(tile, chances);
}

void AddExpected(const TileChances& tile, const float* chances, float* expected, float* variances) {
  HWY_DYNAMIC_DISPATCH(Expect)(tile, chances, expected, variances);
}

void DrawValues(size_t rows, size_t padded, const float* chances, Debts debts, const uint32_t* bits,
                Code* values) {
  thread_local Aligned<float> leaning;
  leaning.resize(std::max(leaning.size(), padded));
  HWY_DYNAMIC_DISPATCH(Draw)(rows, padded, chances, debts, bits, leaning.data(), values);
}

}  // namespace twofold
#endif
