#pragma once

#include <cstdint>
#include <vector>

#include "boundary/discovery/census_counts.h"
#include "privacy/mechanism/account.h"
#include "privacy/random/key.h"

namespace twofold {

/// The privacy boundary of discovery: it answers with a curator's noise, and names a value only if
/// its noisy count reaches a threshold. Consumes the census, because a second one with the same
/// budget would spend it again.
class NoisyCounts final : public CensusCounts {
 public:
  /// `account` holds kMostShare of each column's budget, and kValueRounds thresholds for each. Its
  /// δ bounds the probability that any value which is only just above its floor is named.
  NoisyCounts(std::vector<ColumnCensus> columns, Account account, const Key& key);

  [[nodiscard]] double Deviation(double share) const override;
  [[nodiscard]] double least() const override { return 1; }

  [[nodiscard]] const Account& account() const { return account_; }
  /// A short hash that identifies the noise drawn so far, and does not reveal it.
  [[nodiscard]] std::string NoiseName() const;

 private:
  std::vector<Count> Answer(const std::vector<uint64_t>& table, double share) override;
  std::vector<std::optional<Count>> Select(const std::vector<uint64_t>& table, uint64_t floor,
                                           double share) override;
  /// A share of one column's budget, as a share of the account.
  [[nodiscard]] long double OfAccount(double share) const;

  Account account_;
  /// Each table is hashed into it before its noise is drawn, so other counts get independent noise.
  Key key_;
};

}  // namespace twofold
