#pragma once

#include <span>
#include <vector>

#include "privacy/random/random.h"
#include "schema/schema.h"

namespace twofold {

/// Draws a number or date inside a bin, with the slope that the estimated shares suggest.
/// Safe to share between threads.
class BinDraws {
 public:
  /// `shares` begins with those of the column's bins, as estimated from `people`.
  BinDraws(const Schema& schema, size_t c, std::span<const double> shares, uint64_t people);

  /// In the column's units. It is not a number that means special or missing.
  [[nodiscard]] int64_t Draw(Code bin, RandomStream& random) const {
    const Points& points = bins_[bin];
    if (points.rise != 0 || !reserved_.empty()) return DrawSloped(points, random);
    return points.At(random.Below(points.count));
  }

  /// The first number that may be drawn at or beyond `units`, going up or down, with its bin.
  struct Number {
    int64_t units;
    Code bin;
  };
  [[nodiscard]] std::optional<Number> Next(int64_t units, bool up) const;

 private:
  /// The numbers that a bin may give.
  struct Points {
    int64_t first;
    int64_t step;
    int64_t count;
    double rise = 0;

    [[nodiscard]] int64_t At(uint64_t i) const { return first + static_cast<int64_t>(i) * step; }
  };

  [[nodiscard]] int64_t DrawSloped(const Points& points, RandomStream& random) const;
  [[nodiscard]] bool IsReserved(int64_t units) const;

  std::vector<Points> bins_;
  std::vector<int64_t> reserved_;
};

}  // namespace twofold
