#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "privacy/random/random.h"
#include "steps/restore/numbers.h"

namespace twofold {

/// Scales the released weights so that they add up to the schema's totals, by iterative
/// proportional fitting (Deming and Stephan, 1940). The same rows go through Apply twice: before
/// Solve they are only counted. It sees released rows and public totals alone.
class Raking {
 public:
  /// `schema` has totals, and must outlive this.
  explicit Raking(const Schema& schema);

  /// Safe to call from several threads. The sums are whole numbers, so their order plays no part.
  void Apply(NumberedRows& rows, RandomStream& random);
  void Solve();
  [[nodiscard]] bool solved() const { return solved_; }

  /// After the second round, a warning if the published weights miss a total.
  [[nodiscard]] std::optional<std::string> Shortfall() const;

 private:
  /// By the number of a combination of codes, in which the last column varies fastest.
  using Sums = std::map<uint64_t, __int128_t>;

  [[nodiscard]] size_t CodeIn(uint64_t combination, size_t t) const;
  /// The weight of each code of the column of totals `t`, in units, if the sums get their factors.
  [[nodiscard]] std::vector<double> Margin(size_t t, bool with_factors) const;
  [[nodiscard]] int64_t Rounded(double units, double& carry) const;

  const Schema& schema_;
  size_t weight_;
  /// The units in a weight of one.
  double scale_;
  std::vector<int64_t> reserved_;
  std::vector<uint64_t> strides_;
  bool solved_ = false;
  std::map<uint64_t, double> factors_;
  std::mutex mutex_;
  Sums sums_;
};

}  // namespace twofold
