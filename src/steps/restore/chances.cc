#include "steps/restore/chances.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/aligned.h"
#include "steps/restore/model.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "steps/restore/chances.cc"
#include <hwy/foreach_target.h>
// Highway's other headers must follow the one above.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace twofold::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, kLaneStep> kValues;
constexpr hn::RebindToSigned<decltype(kValues)> kWholes;
constexpr hn::RebindToUnsigned<decltype(kValues)> kBits;
using Floats = hn::Vec<decltype(kValues)>;

/// A group has as many people as a vector has lanes. With a vector for each of them, a Square holds
/// a few of their values. Transposed, it has a vector for each value, and then sums and maxima over
/// the values need no work across lanes, and padding needs none at all.
constexpr size_t kGroup = hn::MaxLanes(kValues);
using Square = std::array<Floats, kGroup>;

constexpr float kMostLean = 12;
/// A chance counts as none if its logarithm is further than this below the person's largest.
constexpr float kLogRange = 45;
constexpr float kLogOfNone = -1e36F;

Floats Get(const float* from) { return hn::LoadU(kValues, from); }
void Put(Floats vector, float* to) { hn::StoreU(vector, kValues, to); }
Floats Each(float number) { return hn::Set(kValues, number); }

/// e to the power of `x`, to six digits, if `x` is within ±80. It is over twice as fast as
/// Highway's Exp, whose range and last digit are not needed here.
HWY_INLINE Floats QuickExp(Floats x) {
  // Adding this rounds to a whole number, and leaves that in the lowest bits.
  constexpr float kRounder = 0x1.8p23F;
  constexpr float kLog2OfE = 1.442695F;
  const Floats rounded = hn::MulAdd(x, Each(kLog2OfE), Each(kRounder));
  const Floats part = hn::MulAdd(x, Each(kLog2OfE), hn::Sub(Each(kRounder), rounded));
  Floats power = Each(1.333356e-3F);
  for (const float term : {9.618129e-3F, 5.550411e-2F, 0.2402265F, 0.6931472F, 1.0F})
    power = hn::MulAdd(power, part, Each(term));
  const auto exponent = hn::ShiftLeft<23>(hn::BitCast(kBits, rounded));
  return hn::BitCast(kValues, hn::Add(hn::BitCast(kBits, power), exponent));
}

/// The logarithm of a positive `x`, to six decimals.
HWY_INLINE Floats QuickLog(Floats x) {
  // x = 2^twos · (1 + part), where 1 + part lies between the square roots of 1/2 and of 2.
  const auto bits = hn::BitCast(kWholes, x);
  const auto twos = hn::ShiftRight<23>(hn::Sub(bits, hn::BitCast(kWholes, Each(0.70710678F))));
  const Floats part =
      hn::Sub(hn::BitCast(kValues, hn::Sub(bits, hn::ShiftLeft<23>(twos))), Each(1));
  Floats series = Each(0.1193105F);
  for (const float term :
       {-0.1868075F, 0.2049176F, -0.2490829F, 0.3331467F, -0.5000115F, 1.000001F})
    series = hn::MulAdd(series, part, Each(term));
  return hn::MulAdd(hn::ConvertTo(kValues, twos), Each(0.69314718F), hn::Mul(series, part));
}

HWY_INLINE void Transpose([[maybe_unused]] Square& square) {
#if HWY_TARGET != HWY_SCALAR
  // Two rounds transpose each block of four by four, and a third swaps two of those blocks.
#pragma GCC unroll 4
  for (size_t round = 0; round < kGroup / 2; ++round) {
    Floats* const four = &square[round / 2 * 4];
    const std::array<Floats, 4> old = {four[0], four[1], four[2], four[3]};
    four[0] = hn::InterleaveLower(kValues, old[0], old[2]);
    four[1] = hn::InterleaveUpper(kValues, old[0], old[2]);
    four[2] = hn::InterleaveLower(kValues, old[1], old[3]);
    four[3] = hn::InterleaveUpper(kValues, old[1], old[3]);
  }
#pragma GCC unroll 4
  for (size_t i = 0; i + 4 < kGroup; ++i) {
    const Floats old = square[i];
    square[i] = hn::ConcatLowerLower(kValues, square[i + 4], old);
    square[i + 4] = hn::ConcatUpperUpper(kValues, square[i + 4], old);
  }
#endif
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
  for (size_t at = 0; at < chances.size(); at += kGroup) {
    const Floats chance = Get(&chances[at]);
    Put(hn::IfThenElse(hn::Gt(chance, Each(0)), QuickLog(chance), Each(kLogOfNone)), &chances[at]);
  }
}

/// Writes the logarithms of the chances of the group that starts at `first`, up to a constant for
/// each person, with a vector for each value. Returns each person's largest.
HWY_INLINE Floats WriteLogits(const TileChances& tile, size_t first, float* logits) {
  const size_t padded = Padded(tile.values);
  Floats top = Each(kLogOfNone);
  for (size_t v = 0; v < tile.values; v += kGroup) {
    Square sums;
#pragma GCC unroll 8
    for (size_t i = 0; i < kGroup; ++i)
      sums[i] = hn::Mul(Get(tile.prior + (first + i) * padded + v), Each(tile.power));
    for (size_t place = first; place < tile.places.size(); place += kTilePeople) {
#pragma GCC unroll 8
      for (size_t i = 0; i < kGroup; ++i)
        sums[i] = hn::Add(sums[i], Get(tile.effects + v + tile.places[place + i]));
    }
    Transpose(sums);
#pragma GCC unroll 8
    for (size_t i = 0; i < kGroup; ++i) Put(sums[i], logits + (v + i) * kGroup);
  }
  for (size_t v = 0; v < tile.values; ++v) top = hn::Max(top, Get(logits + v * kGroup));
  return top;
}

/// A chance as a part of the person's largest.
HWY_INLINE Floats MassOf(Floats logit, Floats top) {
  const Floats below = hn::Sub(logit, top);
  return hn::IfThenElseZero(hn::Gt(below, Each(-kLogRange)), QuickExp(below));
}

double Weigh(const TileChances tile, float* masses, float* chances) {
  const size_t padded = Padded(tile.values);
  double logarithm = 0;
  for (size_t first = 0; first < tile.rows; first += kGroup) {
    const Floats top = WriteLogits(tile, first, masses);
    Floats total = Each(0);
    for (size_t v = 0; v < tile.values; ++v) {
      const Floats mass = MassOf(Get(masses + v * kGroup), top);
      Put(mass, masses + v * kGroup);
      total = hn::Add(total, mass);
    }
    const Floats scale = hn::Div(Each(1), total);
    for (size_t v = 0; v < padded; v += kGroup) {
      Square square;
#pragma GCC unroll 8
      for (size_t i = 0; i < kGroup; ++i)
        square[i] = v + i < tile.values ? hn::Mul(Get(masses + (v + i) * kGroup), scale) : Each(0);
      Transpose(square);
#pragma GCC unroll 8
      for (size_t i = 0; i < kGroup; ++i) Put(square[i], chances + (first + i) * padded + v);
    }
    if (tile.people == nullptr) continue;
    std::array<float, kGroup> divisors;
    Put(hn::Add(top, QuickLog(total)), divisors.data());
    for (size_t i = 0; i < std::min(kGroup, tile.rows - first); ++i)
      logarithm += double{tile.people[first + i]} * divisors[i];
  }
  return logarithm;
}

void DrawEach(const TileChances tile, float* sums, const uint32_t* bits, Code* values) {
  for (size_t first = 0; first < tile.rows; first += kGroup) {
    const Floats top = WriteLogits(tile, first, sums);
    Floats total = Each(0);
    for (size_t v = 0; v < tile.values; ++v) {
      total = hn::Add(total, MassOf(Get(sums + v * kGroup), top));
      Put(total, sums + v * kGroup);
    }
    // The point lies strictly between 0 and the total, also after rounding.
    const auto whole = hn::BitCast(kWholes, hn::ShiftRight<9>(hn::LoadU(kBits, bits + first)));
    const Floats point =
        hn::Mul(total, hn::MulAdd(hn::ConvertTo(kValues, whole), Each(0x1p-23F), Each(0x1p-24F)));
    auto passed = hn::Zero(kWholes);
    for (size_t v = 0; v + 1 < tile.values; ++v) {
      const Floats passes = hn::VecFromMask(kValues, hn::Le(Get(sums + v * kGroup), point));
      passed = hn::Sub(passed, hn::BitCast(kWholes, passes));
    }
    constexpr hn::Rebind<Code, decltype(kWholes)> kCodes;
    hn::StoreU(hn::DemoteTo(kCodes, passed), kCodes, values + first);
  }
}

/// Adds `amount(chance, people)` of each person to their list in each table.
template <typename Amount>
HWY_INLINE void AddToTables(const TileChances& tile, const float* chances, float* cells,
                            Amount amount) {
  const size_t padded = Padded(tile.values);
  for (size_t first = 0; first < tile.rows; first += kGroup) {
    for (size_t v = 0; v < tile.values; v += kGroup) {
      Square amounts;
#pragma GCC unroll 8
      for (size_t i = 0; i < kGroup; ++i) {
        amounts[i] = first + i < tile.rows ? amount(Get(chances + (first + i) * padded + v),
                                                    Each(tile.people[first + i]))
                                           : Each(0);
      }
      for (size_t place = first; place < tile.places.size(); place += kTilePeople) {
#pragma GCC unroll 8
        for (size_t i = 0; i < kGroup; ++i) {
          float* const list = cells + v + tile.places[place + i];
          Put(hn::Add(Get(list), amounts[i]), list);
        }
      }
    }
  }
}

void Expect(const TileChances tile, const float* chances, float* expected, float* variances) {
  AddToTables(tile, chances, expected,
              [](Floats chance, Floats people) HWY_ATTR { return hn::Mul(chance, people); });
  if (variances == nullptr) return;
  AddToTables(tile, chances, variances, [](Floats chance, Floats people) HWY_ATTR {
    return hn::Mul(hn::Mul(chance, people), hn::Sub(Each(1), chance));
  });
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
    Floats total = Each(0);
    for (size_t v = 0; v < padded; v += hn::Lanes(kValues)) {
      const Floats lean =
          hn::Mul(Each(debts.lean), SumOfLists(debts.cells + v, debts.places, person));
      const Floats mass =
          hn::Mul(Get(chances + v), QuickExp(hn::Clamp(lean, Each(-kMostLean), Each(kMostLean))));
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
HWY_EXPORT(DrawEach);
HWY_EXPORT(Expect);
HWY_EXPORT(Draw);

namespace {

/// Room for a padded list of `values` for each person of a group.
float* GroupScratch(size_t values) {
  thread_local Aligned<float> scratch;
  scratch.resize(std::max(scratch.size(), Padded(values) * kLaneStep));
  return scratch.data();
}

}  // namespace

void TakeLogarithms(std::span<float> chances) { HWY_DYNAMIC_DISPATCH(Logarithms)(chances); }

double WeighValues(const TileChances& tile, float* chances) {
  return HWY_DYNAMIC_DISPATCH(Weigh)(tile, GroupScratch(tile.values), chances);
}

void DrawIndependently(const TileChances& tile, const uint32_t* bits, Code* values) {
  HWY_DYNAMIC_DISPATCH(DrawEach)(tile, GroupScratch(tile.values), bits, values);
}

void AddExpected(const TileChances& tile, const float* chances, float* expected, float* variances) {
  HWY_DYNAMIC_DISPATCH(Expect)(tile, chances, expected, variances);
}

void DrawValues(size_t rows, size_t padded, const float* chances, Debts debts, const uint32_t* bits,
                Code* values) {
  HWY_DYNAMIC_DISPATCH(Draw)(rows, padded, chances, debts, bits, GroupScratch(padded), values);
}

}  // namespace twofold
#endif
