#include "inspect/audit/bounds.h"

#include <algorithm>
#include <cmath>

#include "privacy/mechanism/distributions.h"

namespace twofold {

std::pair<double, double> ChanceLimits(uint64_t count, uint64_t trials, double risk) {
  const auto hits = static_cast<double>(count);
  const auto misses = static_cast<double>(trials - count);
  return {hits == 0 ? 0 : BetaLowerQuantile(hits, misses + 1, risk / 2),
          misses == 0 ? 1 : BetaUpperQuantile(hits + 1, misses, risk / 2)};
}

double LossLowerBound(const Occurrences& counts, double risk) {
  // Each limit that is used takes half of the risk.
  const double low = ChanceLimits(counts.likelier, counts.trials, risk).first;
  const double high = ChanceLimits(counts.rarer, counts.trials, risk).second;
  return low > high ? std::log(low / high) : 0;
}

}  // namespace twofold
