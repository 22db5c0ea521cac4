#pragma once

#include <vector>

#include "steps/tally/tally.h"

namespace twofold {

/// An unbiased estimate of the share of the tallied people who have a value. It may lie outside
/// [0, 1]. Its variance counts the perturbation and the chance of who was asked.
struct Share {
  double value = 0;
  /// At a true share s, the variance is absent · (1 − s) + present · s + sampling · s · (1 − s).
  double absent = 0;
  double present = 0;
  double sampling = 0;
  /// The most that one report more or less of the value moves the estimate.
  double step = 0;

  [[nodiscard]] double VarianceAt(double s) const {
    return absent * (1 - s) + present * s + sampling * s * (1 - s);
  }
  /// At the estimate, brought into [0, 1].
  [[nodiscard]] double StandardError() const;

  struct Interval {
    double low;
    double high;
  };
  /// The shares in [0, 1] at which the estimate is no surprise, at the 95% level. It holds for
  /// rare values, where the variance at the estimate is too small, and an estimate below 0 does
  /// not shrink it to a point.
  [[nodiscard]] Interval Interval95() const;
};

using Shares = std::vector<Share>;

enum class Using { kAllReports, kFirstReports };

/// The shares of every schema column; empty for a column about which there is no report.
/// `kFirstReports` leaves out the second reports of `secondary`, as the paper does.
[[nodiscard]] std::vector<Shares> EstimateColumns(const Plan& plan, const Counts& counts,
                                                  Using reports = Using::kAllReports);

/// The same from a whole tally, with what a curator measured.
[[nodiscard]] std::vector<Shares> EstimateColumns(const Tally& tally,
                                                  Using reports = Using::kAllReports);

/// The joint shares of two columns, at a · size(second) + b; empty if nobody answered both. If a
/// curator joined the bins of either, they are the shares of the runs.
[[nodiscard]] Shares EstimatePair(const Tally& tally, size_t first, size_t second);

/// The estimates that `rows` people would give if every column's values were equally common.
[[nodiscard]] std::vector<Shares> ForecastColumns(const Plan& plan, double rows);

/// The expected total variation distance between the estimates and the truth, at most 1.
[[nodiscard]] double ExpectedError(const Shares& shares);

/// The joint shares of two columns of one question, with `people` set to how many answered it.
[[nodiscard]] std::vector<double> UnbiasQuestion(const Plan& plan, const Counts& counts,
                                                 size_t question, std::array<size_t, 2> columns,
                                                 double& people);

/// What one crossing says of its two columns, without bias.
struct CrossedShares {
  double people = 0;
  std::vector<double> first;
  std::vector<double> second;
  std::vector<double> joint;
};
[[nodiscard]] CrossedShares UnbiasCrossing(const Plan& plan, const Crossing& crossing,
                                           const std::vector<uint64_t>& together);

}  // namespace twofold
