#include "privacy/mechanism/runs.h"

#include <algorithm>

namespace twofold {

Runs EqualRuns(const Column& column, std::span<const int64_t> people, size_t count) {
  if (count == column.size()) return SingleRuns(count);
  const size_t bins = column.bin_count();
  const auto held = [&](size_t bin) {
    return static_cast<double>(std::max<int64_t>(people[bin], 1));
  };
  double left = 0;
  for (size_t bin = 0; bin < bins; ++bin) left += held(bin);

  Runs runs(column.size());
  const size_t of_bins = count - (column.size() - bins);
  size_t bin = 0;
  for (size_t run = 0; run < of_bins; ++run) {
    // Each run takes its share of what is left, so that a spike does not use up the others' runs.
    const size_t later = of_bins - run - 1;
    const double share = left / static_cast<double>(later + 1);
    double taken = 0;
    do {
      taken += held(bin);
      runs[bin++] = static_cast<Code>(run);
    } while (bin + later < bins && (later == 0 || taken + held(bin) / 2 < share));
    left -= taken;
  }
  std::iota(runs.begin() + static_cast<ptrdiff_t>(bins), runs.end(), of_bins);
  return runs;
}

std::vector<uint32_t> JoinedCells(std::span<const Runs> columns) {
  std::vector<uint32_t> places = {0};
  for (const Runs& runs : columns) {
    std::vector<uint32_t> longer;
    longer.reserve(places.size() * runs.size());
    for (const uint32_t place : places) {
      for (const Code run : runs) longer.push_back(place * RunCount(runs) + run);
    }
    places = std::move(longer);
  }
  return places;
}

}  // namespace twofold
