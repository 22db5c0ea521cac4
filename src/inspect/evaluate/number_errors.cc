#include "inspect/evaluate/number_errors.h"

#include <algorithm>
#include <cmath>

#include "base/json.h"
#include "inspect/evaluate/figures.h"
#include "privacy/random/random.h"

namespace twofold {
namespace {

constexpr size_t kMostSampledNumbers = size_t{1} << 18;

double QuantileOf(const std::vector<double>& sorted, double share) {
  const auto rank =
      static_cast<size_t>(std::ceil(share * static_cast<double>(sorted.size()) - 1e-9));
  return sorted[std::clamp<size_t>(rank, 1, sorted.size()) - 1];
}

/// The mean distance between the same quantiles of two sorted samples: the earth mover's distance.
double QuantileGap(const std::vector<double>& one, const std::vector<double>& other) {
  const uint64_t whole = one.size() * other.size();
  double sum = 0;
  for (uint64_t done = 0, i = 0, j = 0; done < whole;) {
    const uint64_t next = std::min((i + 1) * other.size(), (j + 1) * one.size());
    sum += std::abs(one[i] - other[j]) * static_cast<double>(next - done);
    done = next;
    i = done / other.size();
    j = done / one.size();
  }
  return sum / static_cast<double>(whole);
}

std::vector<double> SortedAndDescribed(const NumberSample& sample, Json& side) {
  std::vector<double> sorted = sample.values();
  std::ranges::sort(sorted);
  if (!side.contains("numbers")) side["numbers"]["mean"] = sample.mean();
  for (const double share : kQuantiles)
    side["quantiles"][fmt::to_string(share)] = QuantileOf(sorted, share);
  return sorted;
}

}  // namespace

void NumberSample::Add(double value) {
  sum_ += value;
  if (count_++ % stride_ != 0) return;
  values_.push_back(value);
  if (values_.size() < kMostSampledNumbers) return;
  for (size_t i = 0; 2 * i < values_.size(); ++i) values_[i] = values_[2 * i];
  values_.resize(values_.size() / 2);
  stride_ *= 2;
}

void CompareNumbers(const NumberSample& original, const NumberSample& released, Json& entry) {
  if (original.values().empty() || released.values().empty()) return;
  const std::vector<double> before = SortedAndDescribed(original, entry["original"]);
  const std::vector<double> after = SortedAndDescribed(released, entry["released"]);
  const double median = QuantileOf(before, 0.5);
  double spread = QuantileGap(before, {median});
  if (spread == 0) spread = std::max(std::abs(median), 1.0);

  // Public randomness, so that a report can be repeated.
  RandomStream random(Hasher().Add("numbers").Finish());
  std::vector<double> resampled(after.size());
  for (double& value : resampled) value = before[random.Below(before.size())];
  std::ranges::sort(resampled);
  entry["mean_error"] = std::abs(released.mean() - original.mean()) / spread;
  entry["quantile_error"] = QuantileGap(before, after) / spread;
  entry["resampled"]["mean_error"] = std::abs(Mean(resampled) - Mean(before)) / spread;
  entry["resampled"]["quantile_error"] = QuantileGap(before, resampled) / spread;
}

}  // namespace twofold
