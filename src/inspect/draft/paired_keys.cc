#include "inspect/draft/paired_keys.h"

#include <algorithm>

#include "base/text.h"
#include "base/text_index.h"
#include "input/column_match.h"
#include "input/linked/key_reader.h"
#include "steps/domains/hints.h"
#include "steps/domains/value_list.h"

namespace twofold {
namespace {

/// Of the names that two tables share, only the first few are tried in pairs.
constexpr size_t kMostShared = 5;

/// The different keys that some columns of a table hold.
struct Keys {
  TextIndex texts;
  uint64_t rows = 0;
  uint64_t filled = 0;

  [[nodiscard]] bool unique() const { return rows > 0 && texts.size() == rows; }
};

Keys ReadKeys(const TableSource& source, const std::vector<std::string>& names, Monitor& monitor) {
  const std::unique_ptr<TableReader> reader = source.open(nullptr);
  const std::vector<size_t> positions = PositionsOf(names, reader->info());
  KeyReader key(positions, {});
  Keys keys;
  for (CellBlock block; reader->Next(block); keys.rows += block.rows) {
    for (size_t row = 0; row < block.rows; ++row) {
      const auto blank = [&](size_t position) { return IsBlank(Trim(block.at(row, position))); };
      if (std::ranges::any_of(positions, blank)) continue;
      keys.texts.Add(key.Read(block, row).value());
      ++keys.filled;
    }
    monitor.Progress("Finding links", 0, 0);
  }
  return keys;
}

/// The pairs of names that both tables have, and of which one at least is that of an id.
std::vector<std::vector<std::string>> SharedPairs(const TableSource& one,
                                                  const TableSource& other) {
  std::vector<std::string> shared = DistinctNames(one.open(nullptr)->info());
  const std::vector<std::string> others = DistinctNames(other.open(nullptr)->info());
  std::erase_if(shared, [&](const std::string& name) { return !FindName(name, others); });
  shared.resize(std::min(shared.size(), kMostShared));
  std::vector<std::vector<std::string>> pairs;
  for (size_t j = 0; j < shared.size(); ++j) {
    for (size_t i = 0; i < j; ++i) {
      if (std::max(HintOf(shared[i]), HintOf(shared[j])) >= NameHint::kId)
        pairs.push_back({shared[i], shared[j]});
    }
  }
  return pairs;
}

bool PointsTo(const DatabaseTable& child, const DatabaseTable& parent) {
  return std::ranges::count(child.foreign_keys, parent.name, &ForeignKey::parent) > 0;
}

/// Whether `pair` is the key of `parent`, which neither column is alone, and `child` names its
/// rows.
bool IsPairedLink(const TableSource& child, const TableSource& parent,
                  const std::vector<std::string>& pair, Monitor& monitor) {
  const Keys keys = ReadKeys(parent, pair, monitor);
  const auto suffices = [&](const std::string& name) {
    return ReadKeys(parent, {name}, monitor).unique();
  };
  if (!keys.unique() || std::ranges::any_of(pair, suffices)) return false;
  const Keys named = ReadKeys(child, pair, monitor);
  for (size_t i = 0; i < named.texts.size(); ++i) {
    if (!keys.texts.Find(named.texts[i])) return false;
  }
  return 2 * named.filled > named.rows;
}

}  // namespace

void AddPairedKeys(const LinkedInput& input, const std::optional<std::string>& unit,
                   std::vector<DatabaseTable>& tables, Monitor& monitor) {
  for (DatabaseTable& parent : tables) {
    const auto is_child = [&](const DatabaseTable& table) { return PointsTo(table, parent); };
    for (DatabaseTable& child : tables) {
      const bool is_unit = unit && Folded(*unit) == Folded(child.name);
      if (&child == &parent || is_unit || PointsTo(child, parent) || PointsTo(parent, child))
        continue;
      const TableSource& above = input.tables.at(parent.name);
      const TableSource& below = input.tables.at(child.name);
      for (const std::vector<std::string>& pair : SharedPairs(above, below)) {
        // A table has one key.
        if (parent.primary_key != pair && std::ranges::any_of(tables, is_child)) continue;
        if (!IsPairedLink(below, above, pair, monitor)) continue;
        std::erase_if(child.foreign_keys, [&](const ForeignKey& key) {
          return FindName(key.columns[0], pair).has_value();
        });
        parent.primary_key = pair;
        child.foreign_keys.push_back({pair, parent.name, pair});
        break;
      }
    }
  }
}

}  // namespace twofold
