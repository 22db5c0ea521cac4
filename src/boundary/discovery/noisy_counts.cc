#include "boundary/discovery/noisy_counts.h"

#include <cmath>

#include "base/fail.h"

namespace twofold {

NoisyCounts::NoisyCounts(std::vector<ColumnCensus> columns, Account account, const Key& key)
    : CensusCounts(std::move(columns)), account_(std::move(account)), key_(key) {}

long double NoisyCounts::OfAccount(double share) const {
  const long double part = share / (kMostShare * static_cast<long double>(columns().size()));
  if (account_.Quote(part).Valid()) return part;
  FailInput(
      "the budget is too small to find the values of so many columns.\nDrop some, raise {}, or "
      "describe them in a schema.",
      Option("epsilon"));
}

double NoisyCounts::Deviation(double share) const {
  return std::sqrt(account_.Quote(OfAccount(share)).variance());
}

std::string NoisyCounts::NoiseName() const {
  return ToHex(std::span(key_.Derive("name").bytes()).first(8));
}

std::vector<Count> NoisyCounts::Answer(const std::vector<uint64_t>& table, double share) {
  const Gaussian noise = account_.Spend(OfAccount(share));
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
  // A value with floor + 1 people has no cell in a neighbour's table. It is named only if its noise
  // is as large as it is with probability δ at most.
  const uint64_t margin = account_.SpendThreshold(account_.Quote(OfAccount(share)));
  const auto threshold = static_cast<double>(floor + 1 + margin);
  std::vector<std::optional<Count>> selected;
  for (const Count& count : Answer(table, share)) {
    const bool named = selected.empty() || count.people >= threshold;
    selected.push_back(named ? std::optional(count) : std::nullopt);
  }
  return selected;
}

}  // namespace twofold
