#pragma once

#include <boost/align/aligned_allocator.hpp>
#include <cstddef>
#include <cstring>
#include <vector>

#include "base/vectorized.h"

// Arithmetic over the classes of a mixture, four vector registers at a time.

namespace twofold {

/// Compilers split a wider vector type through memory, so the four parts are spelled out.
template <typename Number>
struct Lanes {
  using Part [[gnu::vector_size(32)]] = Number;
  static constexpr size_t kPart = sizeof(Part) / sizeof(Number);
  Part a, b, c, d;

  friend Lanes operator+(const Lanes& x, const Lanes& y) {
    return {x.a + y.a, x.b + y.b, x.c + y.c, x.d + y.d};
  }
  friend Lanes operator-(const Lanes& x, const Lanes& y) {
    return {x.a - y.a, x.b - y.b, x.c - y.c, x.d - y.d};
  }
  friend Lanes operator*(const Lanes& x, const Lanes& y) {
    return {x.a * y.a, x.b * y.b, x.c * y.c, x.d * y.d};
  }
  friend Lanes operator/(const Lanes& x, const Lanes& y) {
    return {x.a / y.a, x.b / y.b, x.c / y.c, x.d / y.d};
  }
  friend Lanes operator+(const Lanes& x, Number y) { return {x.a + y, x.b + y, x.c + y, x.d + y}; }
  friend Lanes operator*(const Lanes& x, Number y) { return {x.a * y, x.b * y, x.c * y, x.d * y}; }
  Lanes& operator+=(const Lanes& other) { return *this = *this + other; }
};

using Floats = Lanes<float>;
using Doubles = Lanes<double>;
/// No load from these straddles two cache lines.
using AlignedFloats = std::vector<float, boost::alignment::aligned_allocator<float, 64>>;
inline constexpr size_t kFloats = 32;
inline constexpr size_t kDoubles = 16;

template <typename Number>
Lanes<Number> Load(const Number* from) {
  const auto part = [from](size_t index) {
    typename Lanes<Number>::Part loaded;
    std::memcpy(&loaded, from + index * Lanes<Number>::kPart, sizeof loaded);
    return loaded;
  };
  return {part(0), part(1), part(2), part(3)};
}

template <typename Number>
void Store(const Lanes<Number>& lanes, Number* to) {
  const auto part = [to](size_t index, typename Lanes<Number>::Part stored) {
    std::memcpy(to + index * Lanes<Number>::kPart, &stored, sizeof stored);
  };
  part(0, lanes.a);
  part(1, lanes.b);
  part(2, lanes.c);
  part(3, lanes.d);
}

template <typename Number>
void AddTo(Number* sums, const Lanes<Number>& lanes) {
  Store(Load(sums) + lanes, sums);
}

inline float Sum(const Floats& lanes) {
  const auto eight = (lanes.a + lanes.b) + (lanes.c + lanes.d);
  const auto four = __builtin_shufflevector(eight, eight, 0, 1, 2, 3) +
                    __builtin_shufflevector(eight, eight, 4, 5, 6, 7);
  const auto two = four + __builtin_shufflevector(four, four, 2, 3, 0, 1);
  return two[0] + two[1];
}

inline double Sum(const Doubles& lanes) {
  const auto four = (lanes.a + lanes.b) + (lanes.c + lanes.d);
  const auto two =
      __builtin_shufflevector(four, four, 0, 1) + __builtin_shufflevector(four, four, 2, 3);
  return two[0] + two[1];
}

}  // namespace twofold
