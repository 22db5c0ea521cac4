#include "privacy/discovery/noisy_counts.h"

#include <cmath>
#include <stdexcept>

#include "base/fail.h"

namespace twofold {

NoisyCounts::NoisyCounts(std::vector<ColumnCensus> columns, long double column_rho, double delta,
                         const Key& key)
    : CensusCounts(std::move(columns)),
      column_rho_(column_rho),
      delta_(delta / static_cast<long double>(kValueRounds * this->columns().size())),
      selections_left_(kValueRounds * this->columns().size()),
      key_(key) {}

Gaussian NoisyCounts::NoiseOf(double share) const {
  const Gaussian noise = Gaussian::Costing(share * column_rho_);
  if (noise.Valid()) return noise;
  FailInput(
      "the budget is too small to find the values of so many columns.\nDrop some, raise {}, or "
      "describe them in a schema.",
      Option("epsilon"));
}

double NoisyCounts::Deviation(double share) const { return std::sqrt(NoiseOf(share).variance()); }

std::string NoisyCounts::NoiseName() const {
  return ToHex(std::span(key_.Derive("name").bytes()).first(8));
}

std::vector<Count> NoisyCounts::Answer(const std::vector<uint64_t>& table, double share) {
  const Gaussian noise = NoiseOf(share);
  spent_ += noise.Rho();
  if (spent_ > kMostShare * column_rho_ * columns().size())
    throw std::logic_error("discovery asked for more than its budget");
  key_ = Hasher(key_).Add(noise.units).Add(table).Finish();
  RandomStream random(key_.Derive("noise"));
  std::vector<Count> noisy;
  noisy.reserve(table.size());
  for (const uint64_t people : table) {
    noisy.push_back(
        {static_cast<double>(static_cast<int64_t>(people) + noise.Draw(random)), noise.variance()});
  }
  return noisy;
}

std::vector<std::optional<Count>> NoisyCounts::Select(const std::vector<uint64_t>& table,
                                                      uint64_t floor, double share) {
  if (selections_left_-- == 0) throw std::logic_error("discovery asked for values too often");
  // A value with floor + 1 people has no cell in a neighbour's table. It is named only if its noise
  // is as large as it is with probability δ at most.
  const auto threshold = static_cast<double>(floor + 1 + NoiseOf(share).Beyond(delta_));
  std::vector<std::optional<Count>> selected;
  for (const Count& count : Answer(table, share)) {
    const bool named = selected.empty() || count.people >= threshold;
    selected.push_back(named ? std::optional(count) : std::nullopt);
  }
  return selected;
}

}  // namespace twofold
