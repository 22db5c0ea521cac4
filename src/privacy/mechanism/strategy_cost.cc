// Step 3 of the proof, in its symbols. With x_i = 1 for each column that differs between two
// neighbours, the tables cost at most  outright + Σ_i linear_i·x_i − Σ_{i<j} w_ij·x_i·x_j.

#include <algorithm>
#include <boost/math/tools/minima.hpp>
#include <cmath>
#include <limits>

#include "privacy/mechanism/arithmetic.h"
#include "privacy/mechanism/strategy.h"
#include "privacy/random/key.h"

namespace twofold {
namespace {

/// One over the variance of a table's noise, in people.
long double PrecisionOf(const Strategy& strategy, const Measurement& table) {
  return table.noise.Rho() * strategy.Scale(table) * strategy.Scale(table);
}

/// The part of its precision that a pair costs if its column `i` alone changes.
long double PartFor(const Strategy& strategy, const Measurement& pair, size_t i) {
  const size_t others = RunCount(strategy.runs[pair.columns[1 - i]]);
  return pair.centred ? 1 - 1.0L / others : 1;
}

struct CostTerms {
  struct Pair {
    size_t i;
    size_t j;
    long double w;
  };
  long double outright = 0;
  std::vector<long double> linear;
  /// Those of two protected columns.
  std::vector<Pair> pairs;
};

CostTerms TermsOf(const Schema& schema, const Strategy& strategy) {
  CostTerms terms{.linear = std::vector<long double>(schema.columns.size())};
  for (const Measurement& table : strategy.tables) {
    const long double w = PrecisionOf(strategy, table);
    const std::vector<size_t>& columns = table.columns;
    if (columns.size() == 2) {
      size_t changing = 0;
      for (size_t i = 0; i < 2; ++i) {
        if (!schema.columns[columns[i]].is_protected()) continue;
        terms.linear[columns[i]] += w * PartFor(strategy, table, i);
        ++changing;
      }
      if (changing == 2) terms.pairs.push_back({columns[0], columns[1], w});
    } else if (columns.size() == 1 && !JoinsBins(strategy.runs[columns[0]])) {
      terms.linear[columns[0]] += w;
    } else {
      // A number can change its bin and stay in its run, so its own table is paid for in any case.
      terms.outright += w;
    }
  }
  return terms;
}

template <typename Function>
long double LeastFromZeroToOne(Function function) {
  constexpr int kBits = 24;
  return boost::math::tools::brent_find_minima(function, 0.0L, 1.0L, kBits).second;
}

/// The bound for any numbers `a` that are not negative, at the best λ and τ that a search finds.
long double BoundWith(const CostTerms& terms, const std::vector<long double>& a) {
  const long double sum = std::reduce(a.begin(), a.end());
  std::vector<long double> c = terms.linear;
  std::vector<long double> excess(c.size());
  for (size_t i = 0; i < c.size(); ++i) c[i] += a[i] * sum / 2;
  long double all_excess = 0;
  for (const auto [i, j, w] : terms.pairs) {
    const long double product = std::min(w, a[i] * a[j]);
    for (const size_t end : {i, j}) {
      c[end] -= product / 2;
      excess[end] += w - product;
    }
    all_excess += w - product;
  }
  long double best = HUGE_VALL;
  for (int tenths = 0; tenths <= 10; ++tenths) {
    const long double lambda = tenths / 10.0L;
    const auto at = [&](long double part) {
      const long double tau = part * sum;
      long double bound = terms.outright + tau * tau / 2 + lambda * all_excess;
      for (size_t i = 0; i < c.size(); ++i)
        bound += std::max(0.0L, c[i] - lambda * excess[i] - tau * a[i]);
      return bound;
    };
    best = std::min(best, LeastFromZeroToOne(at));
  }
  return best;
}

}  // namespace

long double StrategyRho(const Schema& schema, const Strategy& strategy) {
  const CostTerms terms = TermsOf(schema, strategy);
  const std::vector<long double> none(schema.columns.size());
  // Most pairs have a precision in proportion to the cube root of their cells.
  std::vector<long double> a = none;
  long double least = HUGE_VALL;
  for (const auto [i, j, w] : terms.pairs) {
    for (const size_t end : {i, j})
      a[end] = std::cbrt(static_cast<long double>(RunCount(strategy.runs[end])));
    least = std::min(least, w / (a[i] * a[j]));
  }
  for (long double& each : a) each *= terms.pairs.empty() ? 0 : std::sqrt(least);
  // The factor covers the rounding of the sums.
  return std::min(BoundWith(terms, a), BoundWith(terms, none)) * (1 + 1e-12L);
}

std::string ArithmeticFingerprint() {
  Hasher hasher;
  hasher.Add(uint64_t{std::numeric_limits<long double>::digits});
  const auto add = [&](long double number) {
    int exponent = 0;
    hasher.Add(static_cast<uint64_t>(std::ldexp(std::frexp(number, &exponent), 64)));
  };
  // Key files hold this hash, so these arguments must never change.
  for (int runs = 1; runs <= 10'001; ++runs) add(std::cbrt(static_cast<long double>(runs)));
  for (int kink = 1; kink < 8; ++kink)
    add(LeastFromZeroToOne([&](long double x) { return x * x + std::max(0.0L, kink - 8 * x); }));
  const Key hash = hasher.Finish();
  return ToHex(std::span(hash.bytes()).first(8));
}

long double TableRho(const Strategy& strategy, const Measurement& table,
                     std::span<const size_t> changing) {
  long double part = 0;
  for (size_t i = 0; i < table.columns.size(); ++i) {
    if (std::ranges::count(changing, table.columns[i]) == 0) continue;
    part = std::max(part, table.columns.size() == 2 ? PartFor(strategy, table, i) : 1);
  }
  return part * PrecisionOf(strategy, table);
}

}  // namespace twofold
