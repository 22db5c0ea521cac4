#include "inspect/draft/draft_tree.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/fail.h"
#include "base/text.h"
#include "inspect/draft/key_names.h"

namespace twofold {
namespace {

const DatabaseTable& ChooseUnit(const std::vector<DatabaseTable>& tables,
                                const std::optional<std::string>& unit, const std::string& source,
                                Monitor& monitor) {
  std::vector<std::string> names;
  std::vector<const DatabaseTable*> people;
  for (const DatabaseTable& table : tables) {
    names.push_back(table.name);
    if (table.primary_key.size() == 1 && IsNamedAsPeople(table.name, table.primary_key[0]))
      people.push_back(&table);
  }
  if (unit) {
    if (const std::optional<size_t> index = FindName(*unit, names)) return tables[*index];
    FailUsage("{} names {}, which is not a table of {}.{}", Option("unit"), Quoted(*unit), source,
              Suggest(*unit, names));
  }
  if (people.size() != 1) {
    for (std::string& name : names) name = Quoted(name);
    FailUsage(
        "{} holds the tables {}.\nSay with {} which has one row for each person.\nOr read one "
        "table alone ({} picks one of a database).",
        source, fmt::join(names, ", "), Option("unit"), Option("sheet"));
  }
  Note(monitor, "table {} is taken to hold the people ({}).", Quoted(people[0]->name),
       Option("unit"));
  return *people[0];
}

std::set<std::string> Descendants(const std::vector<DatabaseTable>& tables,
                                  const std::string& unit) {
  std::set<std::string> found = {unit};
  const auto inside = [&](const ForeignKey& key) { return found.contains(key.parent); };
  for (size_t before = 0; before < found.size();) {
    before = found.size();
    for (const DatabaseTable& table : tables) {
      if (std::ranges::any_of(table.foreign_keys, inside)) found.insert(table.name);
    }
  }
  return found;
}

}  // namespace

std::vector<Branch> GrowTree(const std::vector<DatabaseTable>& tables,
                             const std::optional<std::string>& unit, const std::string& source,
                             Monitor& monitor) {
  std::vector<Branch> tree = {{&ChooseUnit(tables, unit, source, monitor)}};
  std::set<std::string> waiting = Descendants(tables, tree[0].table->name);
  waiting.erase(tree[0].table->name);
  while (!waiting.empty()) {
    // A table waits for all that it points to, unless they wait for each other.
    Branch next;
    for (const DatabaseTable& table : tables) {
      if (!waiting.contains(table.name)) continue;
      Branch branch{&table};
      bool ready = true;
      for (const ForeignKey& key : table.foreign_keys) {
        ready &= key.parent == table.name || !waiting.contains(key.parent);
        for (size_t b = 0; b < tree.size(); ++b) {
          if (tree[b].table->name != key.parent || tree[b].depth < branch.depth) continue;
          branch = {&table, &key, b, tree[b].depth + 1};
        }
      }
      if (branch.link == nullptr) continue;
      next = branch;
      if (ready) break;
    }
    waiting.erase(next.table->name);
    tree.push_back(next);
  }
  return tree;
}

bool IsAboveParent(const std::vector<Branch>& tree, size_t branch, const std::string& name) {
  for (size_t b = tree[branch].parent; b != 0;) {
    b = tree[b].parent;
    if (tree[b].table->name == name) return true;
  }
  return false;
}

}  // namespace twofold
