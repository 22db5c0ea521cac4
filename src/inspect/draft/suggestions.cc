#include "inspect/draft/suggestions.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "inspect/draft/derived_columns.h"
#include "inspect/draft/skip_patterns.h"
#include "steps/domains/find_bins.h"
#include "steps/domains/hints.h"

namespace twofold {
namespace {

bool HasPart(std::string_view name, std::initializer_list<std::string_view> parts) {
  const std::string folded = Folded(name);
  return std::ranges::any_of(parts,
                             [&](auto part) { return folded.find(part) != std::string::npos; });
}

/// Whether a name is that of a sampling weight. Beside a height, a plain "weight" is a body's.
bool NamesSamplingWeight(std::string_view name, bool has_height) {
  const std::vector<std::string> words = NameWords(name);
  const auto abbreviated = [](const std::string& word) {
    return word.starts_with("wt") || word.ends_with("wt");
  };
  if (HasPart(name, {"kg", "lb", "gram", "body", "birth", "bwt", "loss", "gain"})) return false;
  if (!HasPart(name, {"weight", "wgt", "wght", "gewicht", "ponder"}) &&
      std::ranges::none_of(words, abbreviated)) {
    return false;
  }
  return !has_height ||
         (words.size() > 1 || (words[0] != "weight" && words[0] != "wt" && words[0] != "gewicht"));
}

class Suggester {
 public:
  Suggester(std::vector<SampledColumn> columns, size_t min_count, Draft& draft, Monitor& monitor)
      : columns_(std::move(columns)),
        min_count_(min_count),
        draft_(draft),
        monitor_(monitor),
        parents_(columns_.size()),
        computed_(columns_.size()) {}

  void Run() {
    // Of two columns that follow from each other, the later is derived.
    for (size_t c = columns_.size(); c-- > 0;) Derive(c);
    for (size_t c = columns_.size(); c-- > 0;) Count(c);
    std::vector<std::pair<Column*, int64_t>> edges;
    for (size_t c = 0; c < columns_.size(); ++c) Skip(c, edges);
    for (const auto& [column, edge] : edges) {
      const auto place = std::ranges::lower_bound(column->bins, edge);
      const bool other_is_missing = column->other == column->present();
      if (*place != edge) column->bins.insert(place, edge);
      RemoveReservedBins(draft_.schema.missing, *column);
      if (other_is_missing) column->other = static_cast<Code>(column->present());
    }
    Weigh();
  }

 private:
  /// Whether `c` may come to depend on `other`, with no cycle and no computed column to build on.
  [[nodiscard]] bool MayDepend(size_t c, size_t other) const {
    if (computed_[c] || computed_[other]) return false;
    std::optional<size_t> above = other;
    while (above && above != c) above = parents_[*above];
    return !above;
  }

  [[nodiscard]] bool IsParent(size_t c) const { return std::ranges::count(parents_, c) > 0; }
  [[nodiscard]] std::string NameOf(size_t c) const { return Quoted(columns_[c].column->name); }

  void Add(size_t c, std::string finding, std::string keys) {
    draft_.suggestions.push_back({columns_[c].index, std::move(finding), std::move(keys)});
  }

  void Derive(size_t c) {
    monitor_.Progress("looking for derived columns", 0, 0);
    // The finest source is the one that is not derived in turn.
    std::optional<std::pair<size_t, std::string>> best;
    const auto fineness = [&](size_t s) {
      return columns_[s].column->binned() ? SIZE_MAX : columns_[s].column->present();
    };
    for (size_t s = 0; s < columns_.size() && !IsParent(c); ++s) {
      if (!MayDepend(c, s) || (best && fineness(s) <= fineness(best->first))) continue;
      if (auto keys = FindDerivation(columns_[c], columns_[s])) best.emplace(s, std::move(*keys));
    }
    if (!best) return;
    parents_[c] = best->first;
    computed_[c] = true;
    Add(c,
        fmt::format("this column follows from {}. To compute it, keep its name and replace its "
                    "other keys with:",
                    NameOf(best->first)),
        std::move(best->second));
  }

  void Count(size_t c) {
    // The nearest earlier column is the likeliest start.
    for (size_t step = 1; step < columns_.size() && !IsParent(c); ++step) {
      const size_t s = (c + columns_.size() - step) % columns_.size();
      const auto bins =
          MayDepend(c, s) ? FindDuration(columns_[c], columns_[s], min_count_) : std::nullopt;
      if (!bins) continue;
      parents_[c] = s;
      computed_[c] = true;
      Add(c,
          fmt::format(
              "this is never before {}. To protect the time between them, replace `bins`{} with:",
              NameOf(s), columns_[c].column->time_bins.empty() ? "" : " and `time_bins`"),
          fmt::format("since = {}\n{}", NameOf(s), *bins));
    }
  }

  void Skip(size_t c, std::vector<std::pair<Column*, int64_t>>& edges) {
    if (!columns_[c].column->nullable) return;
    monitor_.Progress("looking for skip patterns", 0, 0);
    std::optional<SkipPattern> best;
    // A gate that is itself skipped is seldom the cause.
    const auto merit = [&](const SkipPattern& pattern, size_t gate) {
      return std::pair(pattern.skipped, !columns_[gate].column->nullable);
    };
    for (size_t gate = 0; gate < columns_.size(); ++gate) {
      // The edges of a timestamp are whole days.
      auto found = MayDepend(c, gate) && columns_[gate].column->type != ColumnType::kTimestamp
                       ? FindSkipPattern(columns_[c], columns_[gate])
                       : std::nullopt;
      if (!found || (best && merit(*found, gate) <= merit(*best, *parents_[c]))) continue;
      best = std::move(found);
      parents_[c] = gate;
    }
    if (!best) return;
    for (const int64_t edge : best->edges) edges.emplace_back(columns_[*parents_[c]].column, edge);
    Add(c,
        best->complete ? "this is missing exactly where the condition fails. If that is by design, "
                         "remove `nullable` and add:"
                       : "this is missing wherever the condition fails. If that is by design, add:",
        fmt::format("applies_if = {}\n", best->condition));
  }

  void Weigh() {
    const bool has_height = std::ranges::any_of(draft_.schema.columns, [](const Column& column) {
      return HasPart(column.name, {"height", "bmi", "größe", "groesse"}) ||
             std::ranges::count(NameWords(column.name), "ht") > 0;
    });
    for (size_t c = 0; c < columns_.size(); ++c) {
      const Column& column = *columns_[c].column;
      if (!column.numeric() || column.nullable || column.bins[0] <= 0 ||
          !NamesSamplingWeight(column.name, has_height)) {
        continue;
      }
      Add(c, "this looks like a sampling weight. If it is one, add:", "weight = true\n");
      return;
    }
  }

  std::vector<SampledColumn> columns_;
  size_t min_count_;
  Draft& draft_;
  Monitor& monitor_;
  /// The column that each is suggested to depend on.
  std::vector<std::optional<size_t>> parents_;
  /// Whether a suggestion takes a column's own values or bins away.
  std::vector<bool> computed_;
};

}  // namespace

void AddSuggestions(const RowSample& sample, const TableInfo& table, size_t min_count, Draft& draft,
                    Monitor& monitor) {
  Suggester(SampleColumns(sample, table, draft.schema, monitor), min_count, draft, monitor).Run();
}

}  // namespace twofold
