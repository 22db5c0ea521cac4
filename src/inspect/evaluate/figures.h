#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "inspect/evaluate/coded_table.h"

namespace twofold {

/// How many rows have each value of a column.
using Histogram = std::vector<uint32_t>;
[[nodiscard]] Histogram CountValues(const CodedTable& table, size_t column);

/// KL(original ‖ released) in nats, after adding 0.5 to the count of each value that occurs in
/// either table.
[[nodiscard]] double KlDivergence(const Histogram& original, const Histogram& released);

struct SpreadOfNumbers {
  double mean = 0;
  double variance = 0;  ///< Of the population: divided by the number of rows.
};

/// Of a column whose values are numbered from 0.
[[nodiscard]] SpreadOfNumbers MomentsOf(const Histogram& counts);

/// KL between normal distributions with the two columns' moments. So that a constant column has
/// one, a variance counts as at least 0.5 / rows, about half of what one differing row gives.
[[nodiscard]] double NormalKl(const Histogram& original, const Histogram& released);

/// Half the L1 distance between the shares.
[[nodiscard]] double TotalVariation(const Histogram& original, const Histogram& released);

/// The share of rows in which two columns of the same length agree.
[[nodiscard]] double Agreement(const CodedColumn& original, const CodedColumn& released);

/// Columns whose contingency table is compared.
using Group = std::vector<size_t>;

struct Groups {
  std::vector<Group> chosen;
  /// How many there are to choose from.
  uint64_t total = 0;
};

/// Every set of `ways` columns that includes a protected one; if there are more than `most`, a
/// uniform sample of that many, always the same.
[[nodiscard]] Groups ChooseGroups(const std::vector<bool>& is_protected, size_t ways,
                                  uint64_t most = UINT64_MAX);

enum class Counting { kRows, kWeights };

/// The total variation distance of each group's table, from `original` to each of `others`, as
/// result[other][group]. `poll` gets the number of groups done, on the calling thread.
[[nodiscard]] std::vector<std::vector<double>> Distances(
    const CodedTable& original, std::span<const CodedTable* const> others,
    std::span<const Group> groups, size_t threads, const std::function<void(size_t)>& poll = {},
    Counting counting = Counting::kRows);

[[nodiscard]] double Mean(std::span<const double> values);

// The two yardsticks. Each is a function of its arguments, so that a report can be repeated.
// `poll` is called before each column.

/// `rows` rows drawn with replacement: what a second sample of the same population would give.
[[nodiscard]] CodedTable Resampled(const CodedTable& original, size_t rows,
                                   const std::function<void()>& poll = {});

/// Each protected column in an order of its own: exact shares, and no relation left.
[[nodiscard]] CodedTable ColumnsShuffled(const CodedTable& original,
                                         const std::vector<bool>& is_protected,
                                         const std::function<void()>& poll = {});

}  // namespace twofold
