#include "inspect/draft/find_links.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/message.h"
#include "base/text.h"
#include "base/text_index.h"
#include "input/column_match.h"
#include "input/linked/key_reader.h"
#include "inspect/draft/key_names.h"
#include "inspect/draft/paired_keys.h"
#include "steps/domains/hints.h"
#include "steps/domains/value_list.h"

namespace twofold {
namespace {

/// A column that may be a key or a reference.
struct Candidate {
  std::string name;
  size_t position = 0;
  TextIndex values;
  /// Whether every row has a value of its own.
  bool unique = true;
  /// Whether some value is more than a short number, which a code or a count could equal by chance.
  bool distinctive = false;
};

struct Guessed {
  std::string name;
  std::vector<Candidate> columns;
  const Candidate* key = nullptr;
  int key_rank = 0;
  /// 2 for the unit, and 1 for another table that is named as people are.
  int seniority = 0;
};

bool LooksLikeId(std::string_view name) { return HintOf(name) >= NameHint::kId; }

/// Each table numbers its rows for itself, so equal numbers there link nothing.
bool NumbersRows(std::string_view name) {
  const std::vector<std::string> words = NameWords(name);
  constexpr std::array<std::string_view, 6> kWords = {"row",    "rowid", "rownames",
                                                      "rownum", "index", "unnamed"};
  return !words.empty() && words.size() <= 2 && std::ranges::count(kWords, words[0]) > 0;
}

void ReadCandidates(TableReader& reader, std::vector<Candidate>& columns, Monitor& monitor) {
  constexpr size_t kShortNumber = 5;
  for (CellBlock block; reader.Next(block);) {
    for (Candidate& column : columns) {
      KeyReader key({column.position}, {});
      const size_t before = column.values.size();
      for (size_t row = 0; row < block.rows; ++row) {
        const std::optional<std::string_view> text = key.Read(block, row);
        if (!text || IsBlank(*text)) continue;
        column.values.Add(*text);
        column.distinctive |= text->size() > kShortNumber || !std::ranges::all_of(*text, IsDigit);
      }
      column.unique &= column.values.size() == before + block.rows;
    }
    monitor.Progress("Finding links", 0, 0);
  }
}

/// How much a column looks like its own table's key; 0 if not at all.
int KeyRank(const Candidate& column, const std::string& table) {
  if (!column.unique) return 0;
  if (LooksLikeId(column.name) && IsNamedAfter(column.name, table)) return 5;
  if (Folded(column.name) == "id") return 4;
  if (column.position == 0)
    return LooksLikeId(column.name) || IsNamedAfter(column.name, table) ? 3 : 1;
  return LooksLikeId(column.name) ? 2 : 0;
}

std::vector<Guessed> ReadTables(const LinkedInput& input, const std::optional<std::string>& unit,
                                Monitor& monitor) {
  std::vector<std::string> firsts;
  firsts.reserve(input.tables.size());
  for (const auto& [name, source] : input.tables)
    firsts.push_back(DistinctNames(source.open(nullptr)->info()).at(0));
  const std::vector<std::string> tables = input.names();
  std::vector<Guessed> guessed(tables.size());
  for (size_t t = 0; t < tables.size(); ++t) {
    Guessed& table = guessed[t];
    table.name = tables[t];
    table.seniority =
        unit && Folded(*unit) == Folded(table.name) ? 2 : IsNamedAsPeople(table.name, "id");
    const std::unique_ptr<TableReader> reader = input.tables.at(table.name).open(nullptr);
    const std::vector<std::string> names = DistinctNames(reader->info());
    for (size_t c = 0; c < names.size(); ++c) {
      if (NumbersRows(names[c])) continue;
      const auto named = [&](const std::string& other) {
        return Mentions(names[c], other) || IsNamedAfter(names[c], other);
      };
      const auto same = [&](const std::string& first) { return Folded(first) == Folded(names[c]); };
      if (LooksLikeId(names[c]) || std::ranges::any_of(firsts, same) ||
          std::ranges::any_of(tables, named)) {
        table.columns.push_back({names[c], c});
      }
    }
    ReadCandidates(*reader, table.columns, monitor);
    for (const Candidate& column : table.columns) {
      if (KeyRank(column, table.name) <= table.key_rank) continue;
      table.key_rank = KeyRank(column, table.name);
      table.key = &column;
    }
  }
  return guessed;
}

/// How strongly a column seems to point to `target`; 0 if not at all. A telling name needs only
/// half of the values, so that orphans are reported later rather than their table left out.
int LinkRank(const Guessed& table, const Candidate& column, const Guessed& target) {
  const Candidate* key = target.key;
  if (key == nullptr || key == &column) return 0;
  const bool own = &column == table.key;
  const bool same = Folded(column.name) == Folded(key->name);
  const bool named = IsNamedAsKey(column.name, target.name, key->name) ||
                     IsNamedAfter(column.name, target.name) || (same && (!own || key->distinctive));
  // Of two tables with the same keys, one is the parent.
  const auto claim = [](const Guessed& t) {
    return std::tuple(t.seniority, t.key_rank, t.key->values.size(), t.name);
  };
  if (own && (claim(table) > claim(target) || !named)) return 0;
  size_t found = 0;
  for (size_t i = 0; i < column.values.size(); ++i)
    found += key->values.Find(column.values[i]) ? 1 : 0;
  if (named)
    return 2 * found >= column.values.size() ? 3 + target.key_rank + 10 * target.seniority : 0;
  if (found < column.values.size() || found == 0) return 0;
  if (Mentions(column.name, target.name) && (LooksLikeId(column.name) || key->distinctive))
    return 2;
  return column.distinctive && LooksLikeId(column.name) ? 1 : 0;
}

std::vector<DatabaseTable> GuessLinks(const LinkedInput& input,
                                      const std::optional<std::string>& unit, Monitor& monitor) {
  const std::vector<Guessed> guessed = ReadTables(input, unit, monitor);
  std::vector<DatabaseTable> tables(guessed.size());
  for (size_t t = 0; t < guessed.size(); ++t) {
    const Guessed& table = guessed[t];
    tables[t].name = table.name;
    // A first column that only happens to be unique is a key once something points to it.
    if (table.key_rank > 1) tables[t].primary_key = {table.key->name};
    for (const Candidate& column : table.columns) {
      std::vector<int> ranks;
      ranks.reserve(guessed.size());
      for (const Guessed& target : guessed) ranks.push_back(LinkRank(table, column, target));
      const size_t best = std::ranges::max_element(ranks) - ranks.begin();
      if (ranks[best] == 0) continue;
      tables[best].primary_key = {guessed[best].key->name};
      tables[t].foreign_keys.push_back(
          {{column.name}, guessed[best].name, tables[best].primary_key});
    }
  }
  AddPairedKeys(input, unit, tables, monitor);
  return tables;
}

/// A database may point to any unique columns. The first that it points to become the key.
std::vector<DatabaseTable> DeclaredLinks(std::vector<DatabaseTable> tables, Monitor& monitor) {
  std::ranges::sort(tables, {}, &DatabaseTable::name);
  std::vector<bool> pointed_to(tables.size());
  for (DatabaseTable& table : tables) {
    std::vector<ForeignKey> usable;
    for (const ForeignKey& key : table.foreign_keys) {
      const size_t p = std::ranges::find(tables, key.parent, &DatabaseTable::name) - tables.begin();
      if (p == tables.size() || key.parent_columns.size() != key.columns.size()) continue;
      if (!pointed_to[p]) tables[p].primary_key = key.parent_columns;
      pointed_to[p] = true;
      if (!std::ranges::is_permutation(key.parent_columns, tables[p].primary_key)) {
        Warn(monitor,
             "column {} of {} points to a second key of {}. The draft does not link it: drop it.",
             Named(key.columns[0]), Quoted(table.name), Quoted(key.parent));
        continue;
      }
      ForeignKey& ordered = usable.emplace_back(ForeignKey{{}, key.parent, tables[p].primary_key});
      for (const std::string& name : ordered.parent_columns) {
        ordered.columns.push_back(
            key.columns[std::ranges::find(key.parent_columns, name) - key.parent_columns.begin()]);
      }
    }
    table.foreign_keys = std::move(usable);
  }
  return tables;
}

}  // namespace

bool DeclaresLinks(const std::vector<DatabaseTable>& tables) {
  return tables.size() > 1 && std::ranges::any_of(tables, [](const DatabaseTable& table) {
           return !table.foreign_keys.empty();
         });
}

std::vector<DatabaseTable> FindLinks(const LinkedInput& input,
                                     const std::optional<std::string>& unit, Monitor& monitor) {
  const bool declared = input.declared.size() == 1 || DeclaresLinks(input.declared);
  return declared ? DeclaredLinks(input.declared, monitor) : GuessLinks(input, unit, monitor);
}

}  // namespace twofold
