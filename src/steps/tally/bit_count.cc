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
  for (size_t a = 0; a < first_slices; ++a, first += kSliceWords) {
    for (size_t b = 0; b < second_slices; ++b) {
      auto sum = hn::Zero(tag);
      for (size_t word = 0; word < kSliceWords; word += hn::Lanes(tag)) {
        const auto both =
            hn::And(hn::LoadU(tag, first + word), hn::LoadU(tag, second + b * kSliceWords + word));
        sum = hn::Add(sum, hn::PopulationCount(both));
      }
      *counts++ += hn::GetLane(hn::SumOfLanes(tag, sum));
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
