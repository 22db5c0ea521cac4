#include "boundary/discovery/census_counts.h"

#include <algorithm>
#include <numeric>
#include <set>

namespace twofold {
namespace {

uint64_t MissingIn(const ColumnCensus& census) {
  return census.shape.kinds()[static_cast<size_t>(CellKind::kMissing)];
}

}  // namespace

ColumnCounts::Values CensusCounts::AskValues(size_t column, std::span<const CommonValue> known,
                                             double share) {
  const ColumnCensus& census = columns_.at(column);
  std::set<std::string_view> passed;
  for (const CommonValue& value : known) passed.insert(value.text);
  std::vector<uint64_t> table = {MissingIn(census)};
  for (const auto& [text, value] : census.values) {
    if (!passed.contains(text)) table.push_back(value.people);
  }
  const std::vector<std::optional<Count>> selected = Select(table, census.floor, share);
  auto next = selected.begin();
  Values values{.missing = next->value()};
  for (const auto& [text, value] : census.values) {
    if (!passed.contains(text) && *++next) values.common.push_back({text, value.kind, **next});
  }
  return values;
}

std::vector<Count> CensusCounts::AskKinds(size_t column, std::span<const CommonValue> known,
                                          double share) {
  const ColumnCensus& census = columns_.at(column);
  std::vector<uint64_t> table = census.shape.kinds();
  for (const CommonValue& common : known) {
    const ColumnCensus::Value& value = census.values.at(common.text);
    table[static_cast<size_t>(value.kind)] -= value.people;
    table.push_back(value.people);
  }
  return Answer(table, share);
}

std::vector<Count> CensusCounts::AskMarks(size_t column, double share) {
  return Answer(columns_.at(column).shape.marks(), share);
}

std::vector<Count> CensusCounts::AskDecimals(size_t column, char decimal, double share) {
  return Answer(columns_.at(column).shape.decimals(decimal), share);
}

std::vector<Count> CensusCounts::AskOrders(size_t column, double share) {
  return Answer(columns_.at(column).shape.orders(), share);
}

ColumnCounts::Ranges CensusCounts::AskRanges(size_t column, const Scale& scale,
                                             std::span<const int64_t> edges,
                                             std::span<const int64_t> points, double share) {
  const ColumnCensus& census = columns_.at(column);
  const auto ranges = std::ssize(edges) + 1;
  std::vector<uint64_t> table(ranges + points.size());
  for (const auto& [units, people] : census.shape.On(scale)) {
    const auto point = std::ranges::lower_bound(points, units);
    table[point != points.end() && *point == units
              ? ranges + (point - points.begin())
              : std::ranges::upper_bound(edges, units) - edges.begin()] += people;
  }
  table.push_back(MissingIn(census));
  const std::vector<uint64_t>& kinds = census.shape.kinds();
  table.push_back(std::reduce(kinds.begin(), kinds.end()) -
                  std::reduce(table.begin(), table.end()));
  const std::vector<Count> all = Answer(table, share);
  return {{all.begin(), all.begin() + ranges},
          {all.begin() + ranges, all.end() - 2},
          all.end()[-2],
          all.back()};
}

}  // namespace twofold
