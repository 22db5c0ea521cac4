#include "steps/restore/mixing.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "steps/restore/mixing.cc"
#include <hwy/foreach_target.h>
// Highway's other headers must follow the one above.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace twofold::HWY_NAMESPACE {
namespace {

#if HWY_TARGET == HWY_SCALAR

void MixPairs(const Mixture& tables, size_t column, const float* classes, size_t rows,
              float* chances) {
  const Mixture::ColumnChances& of = tables.columns[column];
  const size_t padded = Padded(of.values);
  std::fill_n(chances, rows * padded, 0);
  for (size_t row = 0; row < rows; ++row, classes += tables.lanes, chances += padded) {
    for (size_t v = 0; v < of.values; ++v) {
      chances[v] = std::inner_product(classes, classes + tables.classes,
                                      &of.by_value[v * tables.lanes], 0.0F);
    }
  }
}

#else

namespace hn = hwy::HWY_NAMESPACE;

// A vector holds a few values in each of two classes, so a short list of values fills a wide one.
constexpr hn::CappedTag<float, 2 * kLaneStep> kPairs;
constexpr size_t kLanes = hn::MaxLanes(kPairs);
constexpr size_t kValues = kLanes / 2;
using Pairs = hn::Vec<decltype(kPairs)>;

HWY_INLINE Pairs Repeated(const float* pair) {
  double both = 0;
  std::memcpy(&both, pair, sizeof both);
  return hn::BitCast(kPairs, hn::Set(hn::Repartition<double, decltype(kPairs)>(), both));
}

HWY_INLINE void StoreSums(Pairs pairs, float* to) {
  constexpr hn::Half<decltype(kPairs)> kHalf;
  const Pairs sums = hn::Add(pairs, hn::DupOdd(pairs));
  hn::StoreU(hn::LowerHalf(kHalf, hn::ConcatEven(kPairs, sums, sums)), kHalf, to);
}

/// Mixes `Vectors` vectors of values for `People` at a time, whose sums all stay in registers.
template <size_t People, size_t Vectors>
HWY_INLINE void MixValues(const Mixture& tables, const float* classes, size_t rows,
                          const float* by_pair, size_t padded, float* chances) {
  const size_t lanes = tables.lanes;
  const size_t count = tables.classes;
  for (size_t row = 0; row < rows; row += People) {
    std::array<Pairs, People * Vectors> sums;
#pragma GCC unroll 12
    for (size_t i = 0; i < sums.size(); ++i) sums[i] = hn::Zero(kPairs);
    const float* const masses = classes + row * lanes;
#pragma GCC unroll 2
    for (size_t z = 0; z < count; z += 2) {
#pragma GCC unroll 12
      for (size_t i = 0; i < sums.size(); ++i) {
        sums[i] =
            hn::MulAdd(Repeated(masses + i / Vectors * lanes + z),
                       hn::LoadU(kPairs, by_pair + z * padded + i % Vectors * kLanes), sums[i]);
      }
    }
#pragma GCC unroll 12
    for (size_t i = 0; i < sums.size(); ++i)
      StoreSums(sums[i], chances + (row + i / Vectors) * padded + i % Vectors * kValues);
  }
}

void MixPairs(const Mixture& tables, size_t column, const float* classes, size_t rows,
              float* chances) {
  const Mixture::ColumnChances& of = tables.columns[column];
  const size_t padded = Padded(of.values);
  const size_t filled = (of.values + kValues - 1) / kValues * kValues;
  if (filled < padded) std::fill_n(chances, rows * padded, 0);
  for (size_t v = 0; v < filled;) {
    const size_t vectors = std::min<size_t>((filled - v) / kValues, 3);
    const float* const by_pair = &of.by_pair[2 * v];
    if (vectors == 1) MixValues<8, 1>(tables, classes, rows, by_pair, padded, chances + v);
    if (vectors == 2) MixValues<4, 2>(tables, classes, rows, by_pair, padded, chances + v);
    if (vectors == 3) MixValues<4, 3>(tables, classes, rows, by_pair, padded, chances + v);
    v += vectors * kValues;
  }
}

#endif

}  // namespace
}  // namespace twofold::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace twofold {

HWY_EXPORT(MixPairs);

void MixChances(const Mixture& tables, size_t column, const float* classes, size_t rows,
                float* chances) {
  const Mixture::ColumnChances& of = tables.columns[column];
  if (of.tells) return HWY_DYNAMIC_DISPATCH(MixPairs)(tables, column, classes, rows, chances);
  const size_t padded = Padded(of.values);
  for (size_t row = 0; row < rows; ++row, classes += tables.lanes, chances += padded) {
    const float mass = std::reduce(classes, classes + tables.classes);
    for (size_t v = 0; v < padded; ++v) chances[v] = mass * of.by_pair[2 * v];
  }
}

}  // namespace twofold
#endif
