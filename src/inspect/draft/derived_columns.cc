#include "inspect/draft/derived_columns.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.h"
#include "base/word_table.h"
#include "inspect/draft/draft_counts.h"
#include "schema/toml_text.h"
#include "steps/domains/find_bins.h"
#include "steps/domains/grid.h"

namespace twofold {
namespace {

/// Unrelated columns would break the pattern in at least this many rows.
constexpr double kFewestWitnesses = 20;

/// Whether it is beyond chance that `target` is the same within each of `groups` groups of rows.
/// A column that is nearly constant would follow from any with a group for its few other rows.
bool IsBeyondChance(const SampledColumn& target, size_t groups) {
  std::vector<double> counts(target.column->present());
  double rows = 0;
  for (size_t row = 0; row < target.codes.size(); ++row) {
    if (target.IsMissing(row)) continue;
    ++counts[target.codes[row]];
    ++rows;
  }
  const double unusual = rows - std::ranges::max(counts);
  const auto free = static_cast<double>(groups);
  return rows >= 4 * free && unusual * (1 - free / rows) >= kFewestWitnesses;
}

std::optional<std::string> MapOf(const SampledColumn& target, const SampledColumn& source) {
  std::vector<Code> map(source.column->present(), kNoCode);
  for (size_t row = 0; row < target.codes.size(); ++row) {
    if (target.IsMissing(row) != source.IsMissing(row)) return std::nullopt;
    if (target.IsMissing(row)) continue;
    Code& code = map[source.codes[row]];
    if (code != kNoCode && code != target.codes[row]) return std::nullopt;
    code = target.codes[row];
  }
  if (std::ranges::count(map, kNoCode) > 0 || !IsBeyondChance(target, map.size()))
    return std::nullopt;
  std::vector<std::string> entries;
  entries.reserve(map.size());
  for (size_t v = 0; v < map.size(); ++v) {
    entries.push_back(fmt::format("{} = {}", Quoted(source.column->values[v]),
                                  Quoted(target.column->values[map[v]])));
  }
  return fmt::format("map = {{ {} }}\n", fmt::join(entries, ", "));
}

std::optional<std::string> BandsFrom(const SampledColumn& target, const SampledColumn& source) {
  struct Band {
    int64_t least = INT64_MAX;
    int64_t most = INT64_MIN;
    std::string name;
  };
  if (!source.column->special.empty() || source.column->type == ColumnType::kTimestamp)
    return std::nullopt;
  std::vector<Band> bands(target.column->present());
  for (size_t row = 0; row < target.codes.size(); ++row) {
    if (target.IsMissing(row) != source.IsMissing(row)) return std::nullopt;
    if (target.IsMissing(row)) continue;
    Band& band = bands[target.codes[row]];
    band.least = std::min(band.least, *source.units[row]);
    band.most = std::max(band.most, *source.units[row]);
  }
  for (size_t v = 0; v < bands.size(); ++v) bands[v].name = target.column->values[v];
  std::ranges::sort(bands, {}, &Band::least);
  if (bands.back().least == INT64_MAX) return std::nullopt;
  Column edges{.type = source.column->type,
               .bins = {source.column->bins.front()},
               .digits = source.column->digits};
  std::vector<std::string> names = {bands[0].name};
  for (size_t b = 1; b < bands.size(); ++b) {
    if (bands[b].least <= bands[b - 1].most) return std::nullopt;
    const int64_t edge = RoundestEdge(bands[b - 1].most + 1, bands[b].least, edges.type);
    if (edge <= edges.bins.back() || edge >= source.column->bins.back()) return std::nullopt;
    edges.bins.push_back(edge);
    names.push_back(bands[b].name);
  }
  if (!IsBeyondChance(target, bands.size())) return std::nullopt;
  edges.bins.push_back(source.column->bins.back());
  return TomlBins(edges) + TomlTexts("bands", names);
}

}  // namespace

std::optional<std::string> FindDerivation(const SampledColumn& target,
                                          const SampledColumn& source) {
  if (target.column->binned()) return std::nullopt;
  const auto keys = (source.column->binned() ? BandsFrom : MapOf)(target, source);
  if (!keys) return std::nullopt;
  return fmt::format("from = {}\n{}", Quoted(source.column->name), *keys);
}

std::optional<std::string> FindDuration(const SampledColumn& end, const SampledColumn& start,
                                        size_t min_count) {
  const Column& column = *end.column;
  if (column.type < ColumnType::kDate || column.type != start.column->type) return std::nullopt;
  std::vector<int64_t> durations;
  for (size_t row = 0; row < end.units.size(); ++row) {
    if (!end.units[row]) continue;
    if (!start.units[row] || *end.units[row] < *start.units[row]) return std::nullopt;
    durations.push_back(*end.units[row] - *start.units[row]);
  }
  if (static_cast<double>(durations.size()) < kFewestWitnesses) return std::nullopt;
  std::ranges::sort(durations);
  if (2 * durations[durations.size() / 2] > column.bins.back() - column.bins.front())
    return std::nullopt;
  Column difference{.type = column.type >= ColumnType::kTimestamp ? ColumnType::kDuration
                                                                  : ColumnType::kInteger};
  ColumnCensus census{Shape(0)};
  for (const int64_t duration : durations) census.shape.Add(FormatUnits(duration, difference), 1);
  DraftCounts counts({std::move(census)}, min_count);
  const std::optional<Bins> bins = FindBins(counts, 0, {difference.type}, {}, 1);
  if (!bins) return std::nullopt;
  difference.bins = bins->edges;
  return TomlBins(difference);
}

}  // namespace twofold
