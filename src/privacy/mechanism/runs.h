#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "schema/schema.h"

namespace twofold {

/// For each code of a column, the run that it belongs to. A run is one code, or some neighbouring
/// bins of a number that are counted as one. Runs are numbered from 0 in the order of the codes.
using Runs = std::vector<Code>;

[[nodiscard]] inline size_t RunCount(const Runs& runs) {
  return runs.empty() ? 0 : size_t{runs.back()} + 1;
}
[[nodiscard]] inline bool JoinsBins(const Runs& runs) { return RunCount(runs) < runs.size(); }

/// Each of so many codes alone.
[[nodiscard]] inline Runs SingleRuns(size_t codes) {
  Runs runs(codes);
  std::iota(runs.begin(), runs.end(), 0);
  return runs;
}

/// Exactly `count` runs, whatever `people` says of the codes. Special codes and missing stand
/// alone, and the bins are joined so that their runs hold about equally many people.
[[nodiscard]] Runs EqualRuns(const Column& column, std::span<const int64_t> people, size_t count);

/// For each cell of a table of codes, its cell in the table of runs. In both, the last column
/// varies fastest.
[[nodiscard]] std::vector<uint32_t> JoinedCells(std::span<const Runs> columns);

/// Adds up the `cells` of a table of codes, to give the table of runs.
template <typename Sum, typename Cell>
[[nodiscard]] std::vector<Sum> Joined(std::span<const Runs> columns,
                                      const std::vector<Cell>& cells) {
  const std::vector<uint32_t> places = JoinedCells(columns);
  std::vector<Sum> sums(places.back() + 1);
  for (size_t i = 0; i < places.size(); ++i) sums[places[i]] += static_cast<Sum>(cells[i]);
  return sums;
}

}  // namespace twofold
