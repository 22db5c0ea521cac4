#include "inspect/evaluate/figures.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>

#include "base/pipeline.h"
#include "privacy/random/random.h"

namespace twofold {
namespace {

double Total(const Histogram& counts) {
  return static_cast<double>(std::accumulate(counts.begin(), counts.end(), uint64_t{0}));
}

/// Public randomness: nothing here protects anybody.
Key FixedKey(std::string_view purpose) { return Hasher().Add(purpose).Finish(); }

/// Steps to the next ascending set of numbers below `count`. Returns false after the last.
bool NextCombination(Group& group, size_t count) {
  size_t place = group.size();
  while (place > 0 && group[place - 1] == count - group.size() + place - 1) --place;
  if (place == 0) return false;
  std::iota(group.begin() + place - 1, group.end(), group[place - 1] + 1);
  return true;
}

}  // namespace

Histogram CountValues(const CodedTable& table, size_t column) {
  Histogram counts(table.sizes[column]);
  const CodedColumn& codes = table.columns[column];
  for (size_t row = 0; row < codes.size(); ++row) ++counts[codes[row]];
  return counts;
}

double KlDivergence(const Histogram& original, const Histogram& released) {
  const auto occurs = [&](size_t v) { return original[v] > 0 || released[v] > 0; };
  double added = 0;
  for (size_t v = 0; v < original.size(); ++v) added += occurs(v) ? 0.5 : 0;
  const double original_total = Total(original) + added;
  const double released_total = Total(released) + added;
  double sum = 0;
  for (size_t v = 0; v < original.size(); ++v) {
    if (!occurs(v)) continue;
    const double p = (original[v] + 0.5) / original_total;
    const double q = (released[v] + 0.5) / released_total;
    sum += p * std::log(p / q);
  }
  return std::max(sum, 0.0);
}

Moments MomentsOf(const Histogram& counts) {
  const double rows = Total(counts);
  Moments moments;
  for (size_t v = 0; v < counts.size(); ++v) moments.mean += counts[v] / rows * v;
  for (size_t v = 0; v < counts.size(); ++v) {
    moments.variance += counts[v] / rows * (v - moments.mean) * (v - moments.mean);
  }
  return moments;
}

double NormalKl(const Histogram& original, const Histogram& released) {
  const Moments p = MomentsOf(original);
  const Moments q = MomentsOf(released);
  const double least = 0.5 / std::max(Total(original), Total(released));
  const double p_variance = std::max(p.variance, least);
  const double q_variance = std::max(q.variance, least);
  const double shift = p.mean - q.mean;
  const double sum = std::log(q_variance / p_variance) + (p_variance + shift * shift) / q_variance;
  return std::max((sum - 1) / 2, 0.0);
}

double TotalVariation(const Histogram& original, const Histogram& released) {
  // In integers, over the common denominator: equal shares give exactly zero.
  const auto original_rows = static_cast<int64_t>(Total(original));
  const auto released_rows = static_cast<int64_t>(Total(released));
  int64_t sum = 0;
  for (size_t v = 0; v < original.size(); ++v) {
    sum += std::abs(original[v] * released_rows - released[v] * original_rows);
  }
  return static_cast<double>(sum) / static_cast<double>(2 * original_rows * released_rows);
}

double Agreement(const CodedColumn& original, const CodedColumn& released) {
  size_t equal = 0;
  for (size_t row = 0; row < original.size(); ++row) equal += original[row] == released[row];
  return static_cast<double>(equal) / static_cast<double>(original.size());
}

Groups ChooseGroups(const std::vector<bool>& is_protected, size_t ways, uint64_t most) {
  Groups groups;
  if (ways > is_protected.size()) return groups;
  RandomStream random(FixedKey("groups"));
  Group group(ways);
  std::iota(group.begin(), group.end(), 0);
  do {
    if (std::ranges::none_of(group, [&](size_t c) { return is_protected[c]; })) continue;
    // Reservoir sampling.
    if (++groups.total <= most) {
      groups.chosen.push_back(group);
    } else if (const uint64_t place = random.Below(groups.total); place < most) {
      groups.chosen[place] = group;
    }
  } while (NextCombination(group, is_protected.size()));
  return groups;
}

std::vector<std::vector<double>> Distances(const CodedTable& original,
                                           std::span<const CodedTable* const> others,
                                           std::span<const Group> groups, size_t threads,
                                           const std::function<void(size_t)>& poll) {
  std::vector<const CodedTable*> tables = {&original};
  tables.insert(tables.end(), others.begin(), others.end());
  std::vector<std::vector<double>> distances(others.size(), std::vector<double>(groups.size()));
  std::vector<Cells> scratch(threads);
  std::atomic<size_t> done = 0;
  size_t fetched = 0;
  Pipeline pipeline;
  pipeline.fetch = [&](size_t) { return fetched++ < groups.size(); };
  pipeline.work = [&](size_t, size_t group, size_t thread) {
    Cells& cells = scratch[thread];
    cells.Assign(tables, groups[group]);
    const Histogram counts = cells.Count(0);
    for (size_t other = 0; other < others.size(); ++other) {
      distances[other][group] = TotalVariation(counts, cells.Count(other + 1));
    }
    ++done;
  };
  if (poll) pipeline.poll = [&] { poll(done); };
  pipeline.Run(threads);
  return distances;
}

double Mean(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

CodedTable Resampled(const CodedTable& original, size_t rows) {
  RandomStream random(FixedKey("resample"));
  std::vector<uint32_t> drawn(rows);
  for (uint32_t& row : drawn) row = static_cast<uint32_t>(random.Below(original.rows()));
  CodedTable result{.sizes = original.sizes};
  for (const CodedColumn& column : original.columns) result.columns.push_back(column.Gather(drawn));
  return result;
}

CodedTable ColumnsShuffled(const CodedTable& original, const std::vector<bool>& is_protected) {
  RandomStream random(FixedKey("shuffle"));
  std::vector<uint32_t> order(original.rows());
  std::iota(order.begin(), order.end(), 0);
  CodedTable result{.sizes = original.sizes};
  for (size_t c = 0; c < original.columns.size(); ++c) {
    if (is_protected[c]) random.Shuffle(std::span(order));
    result.columns.push_back(is_protected[c] ? original.columns[c].Gather(order)
                                             : original.columns[c]);
  }
  return result;
}

}  // namespace twofold
