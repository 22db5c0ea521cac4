#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "boundary/discovery/census.h"
#include "privacy/random/key.h"
#include "steps/domains/counts.h"

namespace twofold {

/// Has the contract of the constructor of NoisyCounts.
using CountsMaker = std::function<std::unique_ptr<ColumnCounts>(
    std::vector<ColumnCensus> columns, long double column_rho, double delta, const Key& key)>;

[[nodiscard]] std::unique_ptr<ColumnCounts> MakeNoisyCounts(std::vector<ColumnCensus> columns,
                                                            long double column_rho, double delta,
                                                            const Key& key);

/// What the real counting, noise and threshold of discovery were seen to do.
struct DiscoveryTest {
  /// The pairs of neighbours for which every question was asked.
  uint64_t neighbours = 0;
  /// The values of one person that were offered to the threshold.
  uint64_t lone_values = 0;
  std::vector<std::string> failures;
};

/// Checks three things. One person moves each table by a squared distance of 2 at most, whatever
/// their cell is. The noise that `rho` buys is no narrower than it should be. And a value that one
/// person alone has is named no more often than a δ allows, for a δ that is large enough to see.
/// Sound code fails with probability at most `risk`.
[[nodiscard]] DiscoveryTest TestDiscovery(double rho, const CountsMaker& make, double risk,
                                          const Key& key);

}  // namespace twofold
