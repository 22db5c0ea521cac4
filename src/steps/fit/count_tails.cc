#include "steps/fit/count_tails.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/fail.h"
#include "base/text.h"

namespace twofold {
namespace {

/// A bin is seen if its estimate is so many standard errors above zero. The second bound is for a
/// bin that follows an unseen one, because noise has many chances there and each would cost much.
constexpr double kSeenNext = 2;
constexpr double kSeenApart = 4;
/// A bound is loose if it is so many times the most rows that were seen.
constexpr int64_t kLoose = 10;

/// The last bin from `first` to below `bins` that is seen, or else `first`.
size_t LastSeen(const Shares& estimates, size_t first, size_t bins) {
  std::optional<size_t> last;
  const auto evidence = [&](size_t v) {
    return estimates[v].value / std::sqrt(estimates[v].VarianceAt(0) + 1e-30);
  };
  for (size_t v = first; v < bins; ++v) {
    if (evidence(v) > (v == first || last == v - 1 ? kSeenNext : kSeenApart)) last = v;
  }
  return last.value_or(first);
}

}  // namespace

void ThinUnseenCounts(const LinkedSchema& schema, const Record& record,
                      const std::vector<Shares>& estimates, FittedModel& model, Monitor& monitor) {
  for (size_t t = 1; t < schema.tables.size(); ++t) {
    const PrivateTable& table = schema.tables[t];
    const size_t place = *record.parts[t].count;
    const std::vector<int64_t>& edges = table.count.bins;
    const size_t bins = table.count.size();
    if (estimates[place].empty() || bins < 2) continue;
    const size_t seen = LastSeen(estimates[place], table.min_rows() == 0 ? 1 : 0, bins);
    const auto mean_rows = [&](size_t v) {
      return static_cast<double>(edges[v] + edges[v + 1] - 1) / 2;
    };

    ColumnModel& column = model.columns[place];
    const size_t classes = model.classes();
    double most_rows = column.shares[seen] * mean_rows(seen);
    for (size_t v = seen + 1; v < bins; ++v) {
      most_rows = std::min(most_rows / 2, column.shares[v] * mean_rows(v));
      const double left = most_rows / (column.shares[v] * mean_rows(v) + 1e-300);
      column.shares[v] *= left;
      for (double& share : std::span(column.by_class).subspan(v * classes, classes)) share *= left;
    }
    const double sum = std::reduce(column.shares.begin(), column.shares.end());
    for (double& share : column.shares) share /= sum;

    const int64_t most_seen = edges[seen + 1] - 1;
    if (static_cast<int64_t>(table.max_rows()) < kLoose * most_seen) continue;
    Warn(monitor,
         "{} is {}, and the noisy counts show nobody with more than {}.\nA tighter "
         "bound would give a more accurate number of rows.",
         schema.one_file ? "`max_rows` or " + Option("max-rows")
                         : fmt::format("`max_rows` of table {}", Quoted(table.name)),
         table.max_rows(), most_seen);
  }
}

}  // namespace twofold
