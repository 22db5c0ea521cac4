#include "steps/fit/agree.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <span>

namespace twofold {
namespace {

/// Keeps every share positive, and every weight finite.
constexpr double kTiny = 1e-12;

/// Scales `shares` so that they sum to `total`.
void ScaleTo(double total, std::span<double> shares) {
  const double sum = std::accumulate(shares.begin(), shares.end(), 0.0);
  for (double& share : shares) {
    share = sum > 0 ? share * total / sum : total / static_cast<double>(shares.size());
  }
}

/// Unbiased estimates of the share of people who have a row, each weighted by its precision.
class Pool {
 public:
  /// Adds one less the shares of the codes that mean no row. Their variances are taken at the
  /// `guess` of each, which all columns share: at their own estimates, extremes would weigh more.
  void Add(const Shares& estimates, std::initializer_list<std::pair<size_t, double>> guesses) {
    if (estimates.empty()) return;
    double share = 1;
    double variance = kTiny * kTiny;
    for (const auto& [code, guess] : guesses) {
      share -= estimates[code].value;
      variance += estimates[code].VarianceAt(std::clamp(guess, kTiny, 1 - kTiny));
    }
    sum_ += share / variance;
    weight_ += 1 / variance;
  }

  /// The posterior mean of a share that is uniform on [0, most] beforehand.
  [[nodiscard]] double Mean(double most) const {
    if (weight_ == 0) return most / 2;
    // The mean of a normal distribution that is cut off at both ends, in units of √2 errors.
    const double unit = std::sqrt(2 / weight_);
    const double estimate = std::clamp(sum_ / weight_, -4 * unit, most + 4 * unit);
    const double low = -estimate / unit;
    const double high = (most - estimate) / unit;
    const double mass = std::erf(high) - std::erf(low);
    const double shift =
        (std::exp(-low * low) - std::exp(-high * high)) * std::numbers::inv_sqrtpi / mass;
    return std::clamp(estimate + (mass > kTiny ? unit * shift : 0), most * kTiny,
                      most * (1 - kTiny));
  }

 private:
  double sum_ = 0;
  double weight_ = 0;
};

}  // namespace

void AgreeOnRows(const LinkedSchema& schema, const Record& record,
                 const std::vector<Shares>& estimates, FittedModel& model) {
  // A table with min_rows above 0 has a row exactly when its parent has, and shares its pool.
  const size_t tables = schema.tables.size();
  std::vector<size_t> pool_of(tables);
  std::vector<Pool> pools(tables);
  std::vector<double> absent(tables);
  for (size_t t = 1; t < tables; ++t) {
    const Record::Part& part = record.parts[t];
    const size_t parent = schema.tables[t].parent();
    const bool may_be_empty = schema.tables[t].min_rows() == 0;
    pool_of[t] = may_be_empty ? t : pool_of[parent];
    const Shares& count = estimates[*part.count];
    const size_t no_parent = schema.tables[t].count.size();
    const double empty = may_be_empty ? model.columns[*part.count].shares[0] : 0;
    absent[t] = absent[parent] + empty;
    if (record.parts[parent].optional) {
      pools[pool_of[parent]].Add(count, {{no_parent, absent[parent]}});
      if (may_be_empty) pools[t].Add(count, {{0, empty}, {no_parent, absent[parent]}});
    } else if (may_be_empty) {
      pools[t].Add(count, {{0, empty}});
    }
    if (!part.optional) continue;
    for (const Record::Field& field : part.fields) {
      if (field.column) pools[pool_of[t]].Add(estimates[field.place], {{field.size, absent[t]}});
    }
  }

  std::vector<double> present(tables, 1);
  for (size_t t = 1; t < tables; ++t) {
    const Record::Part& part = record.parts[t];
    if (!part.optional) continue;
    const PrivateTable& table = schema.tables[t];
    const double above = present[table.parent()];
    const bool may_be_empty = table.min_rows() == 0;
    present[t] = may_be_empty ? pools[t].Mean(above) : above;

    const std::span<double> count(model.columns[*part.count].shares);
    ScaleTo(present[t], count.first(table.count.size()).subspan(may_be_empty ? 1 : 0));
    if (may_be_empty) count.front() = above - present[t];
    if (record.parts[table.parent()].optional) count.back() = 1 - above;
    for (const Record::Field& field : part.fields) {
      if (!field.column) continue;
      const std::span<double> shares(model.columns[field.place].shares);
      ScaleTo(present[t], shares.first(shares.size() - 1));
      shares.back() = 1 - present[t];
    }
  }
}

}  // namespace twofold
