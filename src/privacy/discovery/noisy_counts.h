#pragma once

#include <cstdint>
#include <vector>

#include "privacy/discovery/census_counts.h"
#include "privacy/mechanism/gaussian.h"
#include "privacy/random/key.h"

namespace twofold {

/// The privacy boundary of discovery: it answers with a curator's noise, and names a value only if
/// its noisy count reaches a threshold. Consumes the census, because a second one with the same
/// budget would spend it again.
class NoisyCounts final : public CensusCounts {
 public:
  /// A share of 1 costs `column_rho`. That any value which is only just above its floor is named
  /// has probability at most `delta`.
  NoisyCounts(std::vector<ColumnCensus> columns, long double column_rho, double delta,
              const Key& key);

  [[nodiscard]] double Deviation(double share) const override;
  [[nodiscard]] double least() const override { return 1; }

  /// The ρ of all answers so far, from the integers of their noise.
  [[nodiscard]] long double spent() const { return spent_; }
  /// It differs whenever the noise does, and tells nothing else of it.
  [[nodiscard]] std::string NoiseName() const;

 private:
  std::vector<Count> Answer(const std::vector<uint64_t>& table, double share) override;
  std::vector<std::optional<Count>> Select(const std::vector<uint64_t>& table, uint64_t floor,
                                           double share) override;
  [[nodiscard]] Gaussian NoiseOf(double share) const;

  long double column_rho_;
  /// For one call of Select.
  long double delta_;
  size_t selections_left_;
  long double spent_ = 0;
  /// It takes in each table before its noise is drawn, so the same bits never meet other counts.
  Key key_;
};

}  // namespace twofold
