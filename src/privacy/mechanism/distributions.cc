#include "privacy/mechanism/distributions.h"

#include <boost/math/distributions/students_t.hpp>
#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/erf.hpp>
#include <numbers>

namespace twofold {
namespace {

using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

}  // namespace

double BetaBelow(double a, double b, double x) { return boost::math::ibeta(a, b, x, InDoubles()); }

double BetaLowerQuantile(double a, double b, double tail) {
  return boost::math::ibeta_inv(a, b, tail, InDoubles());
}

double BetaUpperQuantile(double a, double b, double tail) {
  return boost::math::ibetac_inv(a, b, tail, InDoubles());
}

double StudentUpperQuantile(double freedom, double tail) {
  return -quantile(boost::math::students_t_distribution<double, InDoubles>(freedom), tail);
}

double NormalQuantile(double chance) {
  return std::numbers::sqrt2 * boost::math::erf_inv(2 * chance - 1, InDoubles());
}

}  // namespace twofold
