#pragma once

#include <cstddef>
#include <cstring>

// Arithmetic over the classes of a mixture, 64 bytes at a time. A function marked
// TWOFOLD_VECTORIZED is compiled for several instruction sets, and the loader picks the best.

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define TWOFOLD_VECTORIZED \
  __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default"), flatten))
#else
#define TWOFOLD_VECTORIZED
#endif

namespace twofold {

using Floats = float __attribute__((vector_size(64)));
using Doubles = double __attribute__((vector_size(64)));
inline constexpr size_t kFloats = 16;
inline constexpr size_t kDoubles = 8;

inline Floats Load(const float* from) {
  Floats lanes;
  std::memcpy(&lanes, from, sizeof lanes);
  return lanes;
}
inline Doubles Load(const double* from) {
  Doubles lanes;
  std::memcpy(&lanes, from, sizeof lanes);
  return lanes;
}
inline void Store(const Floats& lanes, float* to) { std::memcpy(to, &lanes, sizeof lanes); }
inline void Store(const Doubles& lanes, double* to) { std::memcpy(to, &lanes, sizeof lanes); }

inline float Sum(const Floats& lanes) {
  const auto eight = __builtin_shufflevector(lanes, lanes, 0, 1, 2, 3, 4, 5, 6, 7) +
                     __builtin_shufflevector(lanes, lanes, 8, 9, 10, 11, 12, 13, 14, 15);
  const auto four = __builtin_shufflevector(eight, eight, 0, 1, 2, 3) +
                    __builtin_shufflevector(eight, eight, 4, 5, 6, 7);
  const auto two = four + __builtin_shufflevector(four, four, 2, 3, 0, 1);
  return two[0] + two[1];
}
inline double Sum(const Doubles& lanes) {
  const auto four = __builtin_shufflevector(lanes, lanes, 0, 1, 2, 3) +
                    __builtin_shufflevector(lanes, lanes, 4, 5, 6, 7);
  const auto two =
      __builtin_shufflevector(four, four, 0, 1) + __builtin_shufflevector(four, four, 2, 3);
  return two[0] + two[1];
}

}  // namespace twofold
