#include "steps/restore/raking.h"

#include <algorithm>
#include <cmath>

#include "base/fail.h"
#include "base/text.h"
#include "schema/schema_io.h"
#include "schema/spellings.h"

namespace twofold {
namespace {

constexpr int kRakingRounds = 200;
constexpr double kRakingPrecision = 1e-7;
/// A total that is missed by more than this share gets a warning.
constexpr double kMissedTotal = 0.002;

}  // namespace

Raking::Raking(const Schema& schema)
    : schema_(schema),
      weight_(*schema.weight()),
      scale_(std::pow(10.0, schema.columns[weight_].digits)),
      reserved_(ReservedUnits(schema.columns[weight_], schema.missing)),
      strides_(schema.totals.size(), 1) {
  for (size_t t = strides_.size() - 1; t > 0; --t)
    strides_[t - 1] = strides_[t] * schema.totals[t].sums.size();
}

size_t Raking::CodeIn(uint64_t combination, size_t t) const {
  return combination / strides_[t] % schema_.totals[t].sums.size();
}

int64_t Raking::Rounded(double units, double& carry) const {
  const int64_t step = schema_.columns[weight_].round_to;
  const double steps =
      std::min(units, static_cast<double>(kMaxUnits)) / static_cast<double>(step) + carry;
  // Nobody who counted before counts for nothing afterwards.
  int64_t whole = std::max<int64_t>(static_cast<int64_t>(std::floor(steps)), 1);
  while (std::ranges::binary_search(reserved_, whole * step)) ++whole;
  carry = steps - static_cast<double>(whole);
  return whole * step;
}

void Raking::Apply(NumberedRows& rows, RandomStream& random) {
  Sums sums;
  std::map<uint64_t, double> carries;
  for (size_t row = 0; row < rows.codes.rows; ++row) {
    int64_t& units = rows.units[weight_][row];
    if (units <= 0) continue;
    uint64_t combination = 0;
    for (size_t t = 0; t < strides_.size(); ++t) {
      combination += strides_[t] * rows.codes.columns[schema_.totals[t].column][row];
    }
    if (solved_) {
      const auto [carry, first] = carries.try_emplace(combination);
      if (first) carry->second = random.Uniform();
      units = Rounded(static_cast<double>(units) * factors_.at(combination), carry->second);
    }
    sums[combination] += units;
  }
  const std::lock_guard lock(mutex_);
  for (const auto& [combination, sum] : sums) sums_[combination] += sum;
}

std::vector<double> Raking::Margin(size_t t, bool with_factors) const {
  std::vector<double> margin(schema_.totals[t].sums.size());
  auto factor = factors_.begin();
  for (const auto& [combination, sum] : sums_) {
    margin[CodeIn(combination, t)] +=
        static_cast<double>(sum) * (with_factors ? factor++->second : 1);
  }
  return margin;
}

void Raking::Solve() {
  for (const auto& [combination, sum] : sums_) factors_[combination] = 1;
  double change = 1;
  for (int round = 0; round < kRakingRounds && change > kRakingPrecision; ++round) {
    change = 0;
    for (size_t t = 0; t < strides_.size(); ++t) {
      const std::vector<double> margin = Margin(t, /*with_factors=*/true);
      for (auto& [combination, factor] : factors_) {
        const size_t code = CodeIn(combination, t);
        const double total = schema_.totals[t].sums[code] * scale_;
        if (total == 0 || margin[code] == 0) continue;
        factor *= total / margin[code];
        change = std::max(change, std::abs(total / margin[code] - 1));
      }
    }
  }
  sums_.clear();
  solved_ = true;
}

std::optional<std::string> Raking::Shortfall() const {
  std::optional<std::string> warning;
  double worst = kMissedTotal;
  for (size_t t = 0; t < strides_.size(); ++t) {
    const auto& [c, totals] = schema_.totals[t];
    const std::vector<double> margin = Margin(t, /*with_factors=*/false);
    for (size_t code = 0; code < margin.size(); ++code) {
      const double gap = totals[code] > 0 ? std::abs(margin[code] / scale_ / totals[code] - 1) : 0;
      if (gap <= worst) continue;
      worst = gap;
      warning =
          fmt::format("the released weights miss [totals], by {:.1f}% for {} in column {}.\n{}",
                      100 * gap, Quoted(DescribeCode(schema_.columns[c], static_cast<Code>(code))),
                      Quoted(schema_.columns[c].name),
                      margin[code] == 0
                          ? "No released row has that value. Merge it with another."
                          : "Fewer or coarser totals, or a weight with more decimals, would help.");
    }
  }
  return warning;
}

}  // namespace twofold
