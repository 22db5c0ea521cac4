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

/// A Piece holds a few values of one person's list.
constexpr hn::CappedTag<float, kLaneStep> kValues;
constexpr size_t kPiece = hn::MaxLanes(kValues);
using Piece = hn::Vec<decltype(kValues)>;

/// An Across holds one value for a group of people. Sums and maxima over the values then need no
/// work across lanes, and padding needs none at all.
constexpr hn::CappedTag<float, kGroupPeople> kPeople;
constexpr size_t kGroup = hn::MaxLanes(kPeople);
using Across = hn::Vec<decltype(kPeople)>;

constexpr float kMostLean = 12;
/// A chance counts as none if its logarithm is further than this below the person's largest.
constexpr float kLogRange = 45;
constexpr float kLogOfNone = -1e36F;

Piece Get(const float* from) { return hn::LoadU(kValues, from); }
Piece Each(float number) { return hn::Set(kValues, number); }
Across GetAcross(const float* from) { return hn::LoadU(kPeople, from); }
Across ForAll(float number) { return hn::Set(kPeople, number); }

template <typename Vector>
void Put(Vector vector, float* to) {
  hn::StoreU(vector, hn::DFromV<Vector>(), to);
}

/// e to the power of `x`, to six digits, if `x` is within ±80. It is over twice as fast as
/// Highway's Exp, whose range and last digit are not needed here.
template <typename Vector>
HWY_INLINE Vector QuickExp(Vector x) {
  constexpr hn::DFromV<Vector> kTag;
  constexpr hn::RebindToUnsigned<decltype(kTag)> kBits;
  // Adding this rounds to a whole number, and leaves that in the lowest bits.
  const Vector rounder = hn::Set(kTag, 0x1.8p23F);
  const Vector log2_of_e = hn::Set(kTag, 1.442695F);
  const Vector rounded = hn::MulAdd(x, log2_of_e, rounder);
  const Vector part = hn::MulAdd(x, log2_of_e, hn::Sub(rounder, rounded));
  Vector power = hn::Set(kTag, 1.333356e-3F);
#pragma GCC unroll 5
  for (const float term : {9.618129e-3F, 5.550411e-2F, 0.2402265F, 0.6931472F, 1.0F})
    power = hn::MulAdd(power, part, hn::Set(kTag, term));
  const auto exponent = hn::ShiftLeft<23>(hn::BitCast(kBits, rounded));
  return hn::BitCast(kTag, hn::Add(hn::BitCast(kBits, power), exponent));
}

/// The logarithm of `x` to six decimals, or kLogOfNone unless it is positive.
template <typename Vector>
HWY_INLINE Vector QuickLog(Vector x) {
  constexpr hn::DFromV<Vector> kTag;
  constexpr hn::RebindToSigned<decltype(kTag)> kWholes;
  // x = 2^twos · (1 + part), where 1 + part lies between the square roots of 1/2 and of 2.
  const auto bits = hn::BitCast(kWholes, x);
  const auto twos =
      hn::ShiftRight<23>(hn::Sub(bits, hn::BitCast(kWholes, hn::Set(kTag, 0.70710678F))));
  const Vector part =
      hn::Sub(hn::BitCast(kTag, hn::Sub(bits, hn::ShiftLeft<23>(twos))), hn::Set(kTag, 1));
  Vector series = hn::Set(kTag, 0.1193105F);
#pragma GCC unroll 6
  for (const float term :
       {-0.1868075F, 0.2049176F, -0.2490829F, 0.3331467F, -0.5000115F, 1.000001F})
    series = hn::MulAdd(series, part, hn::Set(kTag, term));
  const Vector logarithm =
      hn::MulAdd(hn::ConvertTo(kTag, twos), hn::Set(kTag, 0.69314718F), hn::Mul(series, part));
  return hn::IfThenElse(hn::Gt(x, hn::Zero(kTag)), logarithm, hn::Set(kTag, kLogOfNone));
}

/// A Piece of each person of a group, or an Across for each value of those pieces. Where an Across
/// is twice as wide as a Piece, the second half of the group lies in the upper halves.
class Square {
 public:
  Across& operator[](size_t i) { return vectors_[i]; }

  HWY_INLINE void SetPieces(const std::array<Piece, kGroup>& pieces) {
#pragma GCC unroll 8
    for (size_t i = 0; i < kPiece; ++i) {
#if HWY_MAX_BYTES > 32
      vectors_[i] = hn::Combine(kPeople, pieces[i + kPiece], pieces[i]);
#else
      vectors_[i] = pieces[i];
#endif
    }
  }

  /// Writes each person's piece to their list.
  HWY_INLINE void PutPieces(float* lists, size_t padded) const {
#pragma GCC unroll 8
    for (size_t i = 0; i < kPiece; ++i) {
#if HWY_MAX_BYTES > 32
      Put(hn::LowerHalf(kValues, vectors_[i]), lists + i * padded);
      Put(hn::UpperHalf(kValues, vectors_[i]), lists + (i + kPiece) * padded);
#else
      Put(vectors_[i], lists + i * padded);
#endif
    }
  }

  /// Turns one form into the other.
  HWY_INLINE void Transpose() {
#if HWY_TARGET != HWY_SCALAR
    // Two rounds transpose each block of four by four, and a third swaps blocks.
#pragma GCC unroll 4
    for (size_t round = 0; round < kPiece / 2; ++round) {
      Across* const four = &vectors_[round / 2 * 4];
      const std::array<Across, 4> old = {four[0], four[1], four[2], four[3]};
      four[0] = hn::InterleaveLower(kPeople, old[0], old[2]);
      four[1] = hn::InterleaveUpper(kPeople, old[0], old[2]);
      four[2] = hn::InterleaveLower(kPeople, old[1], old[3]);
      four[3] = hn::InterleaveUpper(kPeople, old[1], old[3]);
    }
#pragma GCC unroll 4
    for (size_t i = 0; i + 4 < kPiece; ++i) {
      const Across old = vectors_[i];
      vectors_[i] = hn::OddEvenBlocks(hn::SwapAdjacentBlocks(vectors_[i + 4]), old);
      vectors_[i + 4] = hn::OddEvenBlocks(vectors_[i + 4], hn::SwapAdjacentBlocks(old));
    }
#endif
  }

 private:
  std::array<Across, kPiece> vectors_;
};

/// The sum of a person's lists in every table, at the values from `cells` on.
HWY_INLINE Piece SumOfLists(const float* cells, std::span<const uint32_t> places, size_t person) {
  Piece sum = Each(0);
  for (size_t i = person; i < places.size(); i += kTilePeople)
    sum = hn::Add(sum, Get(cells + places[i]));
  return sum;
}

HWY_INLINE void AddToLists(Piece amounts, float* cells, std::span<const uint32_t> places,
                           size_t person) {
  for (size_t i = person; i < places.size(); i += kTilePeople) {
    float* list = cells + places[i];
    Put(hn::Add(Get(list), amounts), list);
  }
}

void Logarithms(std::span<float> chances) {
  size_t at = 0;
  for (; at + kGroup <= chances.size(); at += kGroup)
    Put(QuickLog(GetAcross(&chances[at])), &chances[at]);
  if (at < chances.size()) Put(QuickLog(Get(&chances[at])), &chances[at]);
}

/// Writes the logarithms of the chances of the group that starts at `first`, up to a constant for
/// each person, with an Across for each value. Returns each person's largest.
HWY_INLINE Across WriteLogits(const TileChances& tile, size_t first, float* logits) {
  const size_t padded = Padded(tile.values);
  for (size_t v = 0; v < tile.values; v += kPiece) {
    std::array<Piece, kGroup> sums;
#pragma GCC unroll 16
    for (size_t i = 0; i < kGroup; ++i)
      sums[i] = hn::Mul(Get(tile.prior + (first + i) * padded + v), Each(tile.power));
    for (size_t place = first; place < tile.places.size(); place += kTilePeople) {
#pragma GCC unroll 16
      for (size_t i = 0; i < kGroup; ++i)
        sums[i] = hn::Add(sums[i], Get(tile.effects + v + tile.places[place + i]));
    }
    Square square;
    square.SetPieces(sums);
    square.Transpose();
#pragma GCC unroll 8
    for (size_t i = 0; i < kPiece; ++i) Put(square[i], logits + (v + i) * kGroup);
  }
  Across top = ForAll(kLogOfNone);
  for (size_t v = 0; v < tile.values; ++v) top = hn::Max(top, GetAcross(logits + v * kGroup));
  return top;
}

/// A chance as a part of the person's largest.
HWY_INLINE Across MassOf(Across logit, Across top) {
  const Across below = hn::Sub(logit, top);
  return hn::IfThenElseZero(hn::Gt(below, ForAll(-kLogRange)), QuickExp(below));
}

double Weigh(const TileChances tile, float* masses, float* chances) {
  const size_t padded = Padded(tile.values);
  double logarithm = 0;
  for (size_t first = 0; first < tile.rows; first += kGroup) {
    const Across top = WriteLogits(tile, first, masses);
    Across total = ForAll(0);
    for (size_t v = 0; v < tile.values; ++v) {
      const Across mass = MassOf(GetAcross(masses + v * kGroup), top);
      Put(mass, masses + v * kGroup);
      total = hn::Add(total, mass);
    }
    const Across scale = hn::Div(ForAll(1), total);
    for (size_t v = 0; v < padded; v += kPiece) {
      Square square;
#pragma GCC unroll 8
      for (size_t i = 0; i < kPiece; ++i) {
        square[i] =
            v + i < tile.values ? hn::Mul(GetAcross(masses + (v + i) * kGroup), scale) : ForAll(0);
      }
      square.Transpose();
      square.PutPieces(chances + first * padded + v, padded);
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
  constexpr hn::RebindToSigned<decltype(kPeople)> kWholes;
  constexpr hn::RebindToUnsigned<decltype(kPeople)> kBits;
  constexpr hn::Rebind<Code, decltype(kPeople)> kCodes;
  for (size_t first = 0; first < tile.rows; first += kGroup) {
    const Across top = WriteLogits(tile, first, sums);
    Across total = ForAll(0);
    for (size_t v = 0; v < tile.values; ++v) {
      total = hn::Add(total, MassOf(GetAcross(sums + v * kGroup), top));
      Put(total, sums + v * kGroup);
    }
    // The point lies strictly between 0 and the total, also after rounding.
    const auto whole = hn::BitCast(kWholes, hn::ShiftRight<9>(hn::LoadU(kBits, bits + first)));
    const Across point = hn::Mul(
        total, hn::MulAdd(hn::ConvertTo(kPeople, whole), ForAll(0x1p-23F), ForAll(0x1p-24F)));
    auto passed = hn::Zero(kWholes);
    for (size_t v = 0; v + 1 < tile.values; ++v) {
      const Across passes = hn::VecFromMask(kPeople, hn::Le(GetAcross(sums + v * kGroup), point));
      passed = hn::Sub(passed, hn::BitCast(kWholes, passes));
    }
    hn::StoreU(hn::DemoteTo(kCodes, passed), kCodes, values + first);
  }
}

/// Adds `amount(chance, people)` of each person to their list in each table.
template <typename Amount>
HWY_INLINE void AddToTables(const TileChances& tile, const float* chances, float* cells,
                            Amount amount) {
  const size_t padded = Padded(tile.values);
  for (size_t first = 0; first < tile.rows; first += kPiece) {
    for (size_t v = 0; v < tile.values; v += kPiece) {
      std::array<Piece, kPiece> amounts;
#pragma GCC unroll 8
      for (size_t i = 0; i < kPiece; ++i) {
        amounts[i] = first + i < tile.rows ? amount(Get(chances + (first + i) * padded + v),
                                                    Each(tile.people[first + i]))
                                           : Each(0);
      }
      for (size_t place = first; place < tile.places.size(); place += kTilePeople) {
#pragma GCC unroll 8
        for (size_t i = 0; i < kPiece; ++i) {
          float* const list = cells + v + tile.places[place + i];
          Put(hn::Add(Get(list), amounts[i]), list);
        }
      }
    }
  }
}

void Expect(const TileChances tile, const float* chances, float* expected, float* variances) {
  AddToTables(tile, chances, expected,
              [](Piece chance, Piece people) HWY_ATTR { return hn::Mul(chance, people); });
  if (variances == nullptr) return;
  AddToTables(tile, chances, variances, [](Piece chance, Piece people) HWY_ATTR {
    return hn::Mul(hn::Mul(chance, people), hn::Sub(Each(1), chance));
  });
}

/// The first value at which the running sum of `masses` passes `point`.
HWY_INLINE size_t Invert(const float* masses, size_t padded, float point) {
  constexpr hn::RebindToSigned<decltype(kValues)> kWholes;
  const auto places = hn::Iota(kWholes, 0);
  const auto add_earlier = [&](Piece sums, int by) HWY_ATTR {
    const auto from = hn::Max(hn::Sub(places, hn::Set(kWholes, by)), hn::Zero(kWholes));
    const Piece earlier = hn::TableLookupLanes(sums, hn::IndicesFromVec(kValues, from));
    const auto has = hn::Gt(hn::Iota(kValues, 1), Each(static_cast<float>(by)));
    return hn::Add(sums, hn::IfThenElseZero(has, earlier));
  };
  const auto last =
      hn::IndicesFromVec(kValues, hn::Set(kWholes, static_cast<int>(hn::Lanes(kValues)) - 1));
  Piece left = Each(point);
  size_t value = 0;
  for (size_t v = 0; v < padded; v += hn::Lanes(kValues)) {
    const Piece sums = add_earlier(add_earlier(add_earlier(Get(masses + v), 1), 2), 4);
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
    Piece total = Each(0);
    for (size_t v = 0; v < padded; v += hn::Lanes(kValues)) {
      const Piece lean =
          hn::Mul(Each(debts.lean), SumOfLists(debts.cells + v, debts.places, person));
      const Piece mass =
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
      const Piece owed = hn::Sub(Get(chances + v), hn::IfThenElseZero(is_drawn, Each(1)));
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
  scratch.resize(std::max(scratch.size(), Padded(values) * kGroupPeople));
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
