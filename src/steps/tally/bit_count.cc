#include "steps/tally/bit_count.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "steps/tally/bit_count.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace twofold::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

void CountCommonBitsKernel(const uint64_t* first, size_t first_slices, const uint64_t* second,
                           size_t second_slices, uint64_t* counts) {
  const hn::CappedTag<uint64_t, kSliceWords> tag;
  constexpr size_t kVectors = kSliceWords / hn::MaxLanes(tag);
  for (size_t a = 0; a < first_slices; ++a, first += kSliceWords) {
    for (size_t b = 0; b < second_slices; ++b) {
      const auto both = [&](size_t i) HWY_ATTR {
        const size_t word = i * hn::Lanes(tag);
        return hn::And(hn::LoadU(tag, first + word),
                       hn::LoadU(tag, second + b * kSliceWords + word));
      };
#if HWY_TARGET == HWY_SCALAR
      for (size_t i = 0; i < kVectors; ++i) *counts += hn::GetLane(hn::PopulationCount(both(i)));
#else
      // Counting byte by byte is cheaper, and no byte can pass 8 times the number of vectors.
      static_assert(8 * kVectors <= UINT8_MAX);
      const hn::Repartition<uint8_t, decltype(tag)> bytes;
      auto sum = hn::Zero(bytes);
#pragma GCC unroll 8
      for (size_t i = 0; i < kVectors; ++i)
        sum = hn::Add(sum, hn::PopulationCount(hn::BitCast(bytes, both(i))));
      *counts += hn::GetLane(hn::SumOfLanes(tag, hn::SumsOf8(sum)));
#endif
      ++counts;
    }
  }
}

}  // namespace twofold::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace twofold {

HWY_EXPORT(CountCommonBitsKernel);

void CountCommonBits(const uint64_t* first, size_t first_slices, const uint64_t* second,
                     size_t second_slices, uint64_t* counts) {
  HWY_DYNAMIC_DISPATCH(CountCommonBitsKernel)(first, first_slices, second, second_slices, counts);
}

}  // namespace twofold
#endif
