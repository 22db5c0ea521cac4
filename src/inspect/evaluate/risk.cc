#include "inspect/evaluate/risk.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "inspect/evaluate/figures.h"

namespace twofold {
namespace {

/// The distance from one class's sensitive values, ascending, to the table's shares.
double MoversDistance(std::span<const uint32_t> values, const Histogram& all, double rows,
                      bool ordered) {
  const auto share_of = [&](uint32_t value) {
    return static_cast<double>(std::ranges::equal_range(values, value).size()) / values.size();
  };
  double sum = 0;
  if (ordered && all.size() > 1) {
    double carried = 0;
    for (uint32_t value = 0; value < all.size(); ++value) {
      carried += share_of(value) - all[value] / rows;
      sum += std::abs(carried);
    }
    return sum / static_cast<double>(all.size() - 1);
  }
  for (size_t i = 0; i < values.size(); ++i) {
    if (i > 0 && values[i] == values[i - 1]) continue;
    sum += std::max(0.0, share_of(values[i]) - all[values[i]] / rows);
  }
  return sum;
}

/// Guesses each person's value as the commonest among the other released rows of their true class.
class MajorityGuess {
 public:
  MajorityGuess(const CodedTable& original, const CodedTable& released,
                std::span<const size_t> quasi, size_t sensitive) {
    const std::array tables = {&original, &released};
    Group with_value(quasi.begin(), quasi.end());
    with_value.push_back(sensitive);
    classes_.Assign(tables, quasi);
    cells_.Assign(tables, with_value);
    counts_ = cells_.Count(1);
    peaks_.resize(classes_.size());
    std::vector<bool> seen(cells_.size());
    for (size_t row = 0; row < released.rows(); ++row) {
      const uint32_t cell = cells_.of(1)[row];
      if (!seen[cell]) peaks_[classes_.of(1)[row]].Add(counts_[cell]);
      seen[cell] = true;
    }
  }

  /// The chance that the guess is right, or nothing when the class has no other row.
  [[nodiscard]] std::optional<double> Success(size_t row) const {
    const uint32_t true_cell = cells_.of(0)[row];
    const uint32_t own_cell = cells_.of(1)[row];
    Peak peak = peaks_[classes_.of(0)[row]];
    if (classes_.of(0)[row] == classes_.of(1)[row]) peak.RemoveOneOf(counts_[own_cell]);
    if (peak.count == 0) return std::nullopt;
    const uint32_t votes = counts_[true_cell] - (own_cell == true_cell ? 1 : 0);
    return votes == peak.count ? 1.0 / peak.values : 0.0;
  }

 private:
  /// The largest count in a class, how many values have it, and how many have one less.
  struct Peak {
    uint32_t count = 0;
    uint32_t values = 0;
    uint32_t runners_up = 0;

    void Add(uint32_t value_count) {
      if (value_count > count) *this = {value_count, 0, value_count == count + 1 ? values : 0};
      if (value_count == count) ++values;
      if (value_count + 1 == count) ++runners_up;
    }
    void RemoveOneOf(uint32_t value_count) {
      if (value_count == count && --values == 0) *this = {count - 1, runners_up + 1, 0};
    }
  };

  Cells classes_;
  Cells cells_;
  Histogram counts_;
  std::vector<Peak> peaks_;
};

}  // namespace

Anonymity MeasureAnonymity(const CodedTable& table, std::span<const size_t> quasi) {
  Cells classes;
  classes.Assign(std::array{&table}, quasi);
  Anonymity result{.k = table.rows()};
  for (const uint32_t size : classes.Count(0)) {
    if (size == 0) continue;
    result.k = std::min<uint64_t>(result.k, size);
    ++result.classes;
    if (size == 1) ++result.uniques;
    if (size < 5) result.below_five += size;
  }
  return result;
}

Diversity MeasureDiversity(const CodedTable& table, std::span<const size_t> quasi, size_t sensitive,
                           bool ordered) {
  Cells classes;
  classes.Assign(std::array{&table}, quasi);
  std::vector<std::pair<uint32_t, uint32_t>> rows(table.rows());
  for (size_t row = 0; row < rows.size(); ++row) {
    rows[row] = {classes.of(0)[row], table.columns[sensitive][row]};
  }
  std::ranges::sort(rows);

  const Histogram all = CountValues(table, sensitive);
  Diversity result{.l = table.rows()};
  std::vector<uint32_t> values;
  for (size_t i = 0; i < rows.size(); ++i) {
    values.push_back(rows[i].second);
    if (i + 1 < rows.size() && rows[i + 1].first == rows[i].first) continue;
    result.t = std::max(result.t, MoversDistance(values, all, rows.size(), ordered));
    const uint64_t different = values.size() - std::ranges::unique(values).size();
    result.l = std::min(result.l, different);
    if (different == 1) result.homogeneous += values.size();
    values.clear();
  }
  return result;
}

Matches MatchUniques(const CodedTable& original, const CodedTable& released,
                     std::span<const size_t> quasi) {
  Cells classes;
  classes.Assign(std::array{&original, &released}, quasi);
  const Histogram before = classes.Count(0);
  const Histogram after = classes.Count(1);
  Matches matches;
  for (size_t row = 0; row < original.rows(); ++row) {
    const uint32_t sought = classes.of(0)[row];
    if (before[sought] != 1) continue;
    if (after[sought] == 1) {
      ++(classes.of(1)[row] == sought ? matches.correct : matches.wrong);
    } else {
      ++(after[sought] == 0 ? matches.none : matches.several);
    }
  }
  return matches;
}

Guesses GuessSensitive(const CodedTable& original, const CodedTable& released,
                       std::span<const size_t> quasi, size_t sensitive) {
  const MajorityGuess in_class(original, released, quasi, sensitive);
  const MajorityGuess in_table(original, released, {}, sensitive);
  double right = 0;
  for (size_t row = 0; row < original.rows(); ++row) {
    right += in_class.Success(row).value_or(in_table.Success(row).value_or(0));
  }
  return {.own_row = Agreement(original.columns[sensitive], released.columns[sensitive]),
          .other_rows = right / static_cast<double>(original.rows())};
}

}  // namespace twofold
