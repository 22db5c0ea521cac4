#include "inspect/audit/bounds.h"

#include <algorithm>
#include <boost/math/special_functions/beta.hpp>
#include <cmath>

namespace twofold {

double LossLowerBound(const Occurrences& counts, double risk) {
  if (counts.likelier <= counts.rarer) return 0;
  const auto likelier = static_cast<double>(counts.likelier);
  const auto rarer = static_cast<double>(counts.rarer);
  const auto trials = static_cast<double>(counts.trials);
  const double at_least = boost::math::ibeta_inv(likelier, trials - likelier + 1, risk / 2);
  const double at_most = boost::math::ibetac_inv(rarer + 1, trials - rarer, risk / 2);
  return std::max(0.0, std::log(at_least / at_most));
}

}  // namespace twofold
