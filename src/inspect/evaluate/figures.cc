#include "inspect/evaluate/figures.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <numeric>
#include <unordered_set>

#include "base/pipeline.h"
#include "privacy/random/random.h"

namespace twofold {
namespace {

double Total(const Histogram& counts) {
  return static_cast<double>(std::accumulate(counts.begin(), counts.end(), uint64_t{0}));
}

/// TotalVariation for sums of weights. A table without any weight is as far as can be.
double WeightedVariation(const std::vector<double>& original, const std::vector<double>& released) {
  const double original_total = std::accumulate(original.begin(), original.end(), 0.0);
  const double released_total = std::accumulate(released.begin(), released.end(), 0.0);
  if (original_total <= 0 || released_total <= 0) return 1;
  double sum = 0;
  for (size_t v = 0; v < original.size(); ++v) {
    sum += std::abs(original[v] / original_total - released[v] / released_total);
  }
  return sum / 2;
}

/// Public randomness: nothing here protects anybody.
Key FixedKey(std::string_view purpose) { return Hasher().Add(purpose).Finish(); }

uint64_t Binomial(uint64_t count, size_t ways) {
  uint64_t sets = 1;
  for (size_t i = 0; i < ways; ++i) sets = sets * (count - i) / (i + 1);
  return sets;
}

/// The set of `ways` columns that has `rank` when sets are ordered by their last place in `order`,
/// then by the one before, and so on: the combinatorial number system.
Group GroupAt(uint64_t rank, size_t ways, const std::vector<size_t>& order) {
  Group group;
  for (size_t end = order.size(); ways > 0; --ways) {
    size_t place = 0;
    for (size_t step = std::bit_floor(end); step > 0; step /= 2) {
      if (place + step < end && Binomial(place + step, ways) <= rank) place += step;
    }
    group.push_back(order[place]);
    rank -= Binomial(place, ways);
    end = place;
  }
  std::ranges::sort(group);
  return group;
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

SpreadOfNumbers MomentsOf(const Histogram& counts) {
  const double rows = Total(counts);
  SpreadOfNumbers moments;
  for (size_t v = 0; v < counts.size(); ++v) moments.mean += counts[v] / rows * v;
  for (size_t v = 0; v < counts.size(); ++v) {
    moments.variance += counts[v] / rows * (v - moments.mean) * (v - moments.mean);
  }
  return moments;
}

double NormalKl(const Histogram& original, const Histogram& released) {
  const SpreadOfNumbers p = MomentsOf(original);
  const SpreadOfNumbers q = MomentsOf(released);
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
  // With the kept columns first, so are the sets that hold nothing else.
  std::vector<size_t> order(is_protected.size());
  std::iota(order.begin(), order.end(), 0);
  const size_t kept = order.size() - std::ranges::stable_partition(order, [&](size_t c) {
                                       return !is_protected[c];
                                     }).size();
  const uint64_t first = Binomial(kept, ways);
  Groups groups{.total = Binomial(order.size(), ways) - first};
  // Floyd's sample of distinct ranks.
  RandomStream random(FixedKey("groups"));
  std::unordered_set<uint64_t> ranks;
  for (uint64_t last = groups.total - std::min(most, groups.total); last < groups.total; ++last) {
    if (!ranks.insert(random.Below(last + 1)).second) ranks.insert(last);
  }
  groups.chosen.reserve(ranks.size());
  for (const uint64_t rank : ranks) groups.chosen.push_back(GroupAt(first + rank, ways, order));
  std::ranges::sort(groups.chosen);
  return groups;
}

std::vector<std::vector<double>> Distances(const CodedTable& original,
                                           std::span<const CodedTable* const> others,
                                           std::span<const Group> groups, size_t threads,
                                           const std::function<void(size_t)>& poll,
                                           Counting counting) {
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
    const auto compare = [&](auto table_of, auto distance) {
      const auto first = table_of(0);
      for (size_t other = 0; other < others.size(); ++other) {
        distances[other][group] = distance(first, table_of(other + 1));
      }
    };
    if (counting == Counting::kRows) {
      compare([&](size_t t) { return cells.Count(t); }, TotalVariation);
    } else {
      compare([&](size_t t) { return cells.Sum(t, tables[t]->weights); }, WeightedVariation);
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

CodedTable Resampled(const CodedTable& original, size_t rows, const std::function<void()>& poll) {
  RandomStream random(FixedKey("resample"));
  std::vector<uint32_t> drawn(rows);
  for (uint32_t& row : drawn) row = static_cast<uint32_t>(random.Below(original.rows()));
  CodedTable result{.sizes = original.sizes};
  for (const CodedColumn& column : original.columns) {
    if (poll) poll();
    result.columns.push_back(column.Gather(drawn));
  }
  if (original.weights.empty()) return result;
  for (const uint32_t row : drawn) result.weights.push_back(original.weights[row]);
  return result;
}

CodedTable ColumnsShuffled(const CodedTable& original, const std::vector<bool>& is_protected,
                           const std::function<void()>& poll) {
  RandomStream random(FixedKey("shuffle"));
  std::vector<uint32_t> order(original.rows());
  std::iota(order.begin(), order.end(), 0);
  CodedTable result{.sizes = original.sizes, .weights = original.weights};
  for (size_t c = 0; c < original.columns.size(); ++c) {
    if (poll) poll();
    if (is_protected[c]) random.Shuffle(std::span(order));
    result.columns.push_back(is_protected[c] ? original.columns[c].Gather(order)
                                             : original.columns[c]);
  }
  return result;
}

}  // namespace twofold
