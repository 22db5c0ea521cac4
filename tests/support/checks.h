#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <string>

#include "privacy/random/key.h"
#include "twofold/error.h"

namespace twofold {

inline Key TestKey(uint64_t seed) { return Hasher().Add(seed).Finish(); }

/// Hoeffding, summed over `cells` frequencies of `draws` draws each: correct code exceeds this gap
/// for at most one seed in 10^9.
inline double Tolerance(double cells, double draws) {
  return std::sqrt(std::log(2 * cells / 1e-9) / (2 * draws));
}

/// The message of the error that `action` throws, which must be of this kind.
template <typename Action>
std::string ErrorOf(ErrorKind kind, Action action) {
  try {
    action();
  } catch (const Error& error) {
    EXPECT_EQ(error.kind(), kind) << error.what();
    return error.what();
  }
  ADD_FAILURE() << "no error was thrown";
  return "";
}

}  // namespace twofold
