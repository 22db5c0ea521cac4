#pragma once

#include <cstddef>
#include <cstdint>

namespace twofold {

/// The length of a slice: one bit for each of 2,048 people.
inline constexpr size_t kSliceWords = 32;
inline constexpr size_t kSliceRows = kSliceWords * 64;
/// About this many cells of bit slices cost a person as much as one increment in memory.
inline constexpr double kCellsPerIncrement = 300;

/// Adds to counts[a · second_slices + b] the number of bits that slice a of `first` and slice b
/// of `second` both have. Uses the best vector instructions that the processor offers.
void CountCommonBits(const uint64_t* first, size_t first_slices, const uint64_t* second,
                     size_t second_slices, uint64_t* counts);

}  // namespace twofold
