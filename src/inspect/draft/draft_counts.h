#pragma once

#include <vector>

#include "boundary/discovery/census_counts.h"

namespace twofold {

/// Answers exactly, and names every value that `min_count` people have. What is made from this is
/// private until somebody has reviewed it.
class DraftCounts final : public CensusCounts {
 public:
  DraftCounts(std::vector<ColumnCensus> columns, size_t min_count);

  using CensusCounts::columns;
  [[nodiscard]] double Deviation(double /*share*/) const override { return 0; }
  [[nodiscard]] double least() const override { return static_cast<double>(min_count_); }

 private:
  std::vector<Count> Answer(const std::vector<uint64_t>& table, double /*share*/) override {
    std::vector<Count> counts;
    counts.reserve(table.size());
    for (const uint64_t people : table) counts.push_back({static_cast<double>(people)});
    return counts;
  }

  std::vector<std::optional<Count>> Select(const std::vector<uint64_t>& table, uint64_t /*floor*/,
                                           double share) override {
    std::vector<std::optional<Count>> selected;
    for (const Count& count : Answer(table, share))
      selected.push_back(selected.empty() || count.people >= least() ? std::optional(count)
                                                                     : std::nullopt);
    return selected;
  }

  size_t min_count_;
};

}  // namespace twofold
