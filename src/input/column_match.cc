#include "input/column_match.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "base/fail.h"
#include "base/text.h"

namespace twofold {
namespace {

using Positions = std::vector<std::optional<size_t>>;

/// Pairs the columns that are still free and whose names are the same, and unique, under `key`.
void Pair(const Schema& schema, const std::vector<std::string>& names,
          std::string (*key)(std::string_view), Positions& positions, std::vector<bool>& taken) {
  std::unordered_map<std::string, std::vector<size_t>> wanted;
  for (size_t c = 0; c < positions.size(); ++c) {
    if (!positions[c]) wanted[key(schema.columns[c].name)].push_back(c);
  }
  for (size_t at = 0; at < names.size(); ++at) {
    const auto found = taken[at] ? wanted.end() : wanted.find(key(names[at]));
    if (found == wanted.end() || found->second.size() != 1) continue;
    positions[found->second[0]] = at;
    taken[at] = true;
    wanted.erase(found);
  }
}

[[noreturn]] void FailUnknown(const Schema& schema, const TableInfo& table,
                              const Positions& positions, const std::vector<bool>& taken) {
  const size_t at = std::ranges::find(taken, false) - taken.begin();
  const std::string& name = table.columns[at].name;
  std::vector<std::string> absent;
  for (size_t c = 0; c < positions.size(); ++c) {
    if (schema.columns[c].time_of) continue;
    if (!positions[c]) {
      absent.push_back(schema.columns[c].name);
    } else if (Folded(name) == Folded(schema.columns[c].name)) {
      FailInput(In(table.source),
                "the header has column {} twice, as columns {} and {}.\nRename or remove one.",
                Named(schema.columns[c].name), std::min(*positions[c], at) + 1,
                std::max(*positions[c], at) + 1);
    }
  }
  // Unless most of the names are known, they may be a person's cells, and are not shown.
  if (2 * absent.size() > positions.size()) {
    if (table.columns[at].dialect != Dialect::kNone) {
      FailInput(In(table.source),
                "the names do not match {}: column {} is not among its names.\nCheck that the "
                "schema is for this table, and that no person was read as its header.",
                schema.source, at + 1);
    }
    FailInput(In(table.source),
              "the header does not match {}: column {} is not among its names.\nIf the file has no "
              "header, pass {}.",
              schema.source, at + 1, Option("no-header"));
  }
  const std::string shown = DistinctNames(table)[at];
  const std::string advice = Suggest(name, absent);
  FailInput(
      In(table.source), "column {} is not in {}.{}", Named(shown), schema.source,
      advice.empty()
          ? "\nAdd it there, with `role = \"drop\"` to leave it out, or set `rest = \"drop\"`."
          : advice);
}

}  // namespace

std::vector<std::string> DistinctNames(const TableInfo& table) {
  std::unordered_set<std::string> used;
  std::vector<std::string> names;
  names.reserve(table.columns.size());
  for (const ColumnInfo& column : table.columns) {
    const std::string name = Normalized(column.name);
    names.push_back(used.insert(name).second ? name : "");
  }
  std::unordered_map<std::string, size_t> copies;
  for (size_t at = 0; at < names.size(); ++at) {
    if (!names[at].empty()) continue;
    std::string stem = Normalized(table.columns[at].name);
    if (stem.empty()) stem = fmt::format("column{}", at + 1);
    size_t& copy = copies.try_emplace(stem, 1).first->second;
    for (names[at] = stem; !used.insert(names[at]).second;) {
      names[at] = fmt::format("{}_{}", stem, ++copy);
    }
  }
  return names;
}

Positions FindColumns(const Schema& schema, const TableInfo& table) {
  const std::vector<std::string> names = DistinctNames(table);
  Positions positions(schema.columns.size());
  std::vector<bool> taken(names.size());
  Pair(schema, names, Normalized, positions, taken);
  Pair(schema, names, Folded, positions, taken);
  return positions;
}

Positions MatchColumns(const Schema& schema, const TableInfo& table) {
  Positions positions = FindColumns(schema, table);
  std::vector<bool> taken(table.columns.size());
  for (const std::optional<size_t> position : positions) {
    if (position) taken[*position] = true;
  }
  if (!schema.rest && std::ranges::find(taken, false) != taken.end())
    FailUnknown(schema, table, positions, taken);
  for (size_t c = 0; c < positions.size(); ++c) {
    if (positions[c] || schema.columns[c].role == Role::kDrop || schema.columns[c].time_of)
      continue;
    FailInput(In(table.source),
              "there is no column {}, which {} declares.\nRemove it there, or drop it.",
              Named(schema.columns[c].name), schema.source);
  }
  return positions;
}

void ListRest(const TableInfo& table, Schema& schema) {
  std::vector<std::string> names = DistinctNames(table);
  for (const std::optional<size_t> position : FindColumns(schema, table)) {
    if (position) names[*position].clear();
  }
  for (std::string& name : names) {
    if (name.empty()) continue;
    schema.columns.push_back({.name = std::move(name),
                              .role = schema.rest.value(),
                              .open = schema.rest == Role::kProtect});
  }
}

void RefuseRepeatedHeader(const TableInfo& table, const CellBlock& block, size_t row) {
  size_t names = 0;
  for (size_t c = 0; c < block.columns; ++c) {
    std::string_view cell = block.at(row, c);
    // Each of the joined files may have begun with a byte-order mark.
    if (cell.starts_with("\uFEFF")) cell.remove_prefix(std::string_view("\uFEFF").size());
    if (!cell.empty() && Folded(cell) == Folded(table.columns[c].name)) ++names;
  }
  if (2 * names <= block.columns) return;
  FailInput((table.has_lines ? AtLine : AtRow)(table.source, block.positions[row]),
            "the header occurs again among the rows, as it does when files are joined.\n"
            "Remove its copies.");
}

}  // namespace twofold
