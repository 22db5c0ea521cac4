#include "schema/linked/resolve.h"

#include <algorithm>
#include <tuple>

#include "base/fail.h"
#include "base/names.h"
#include "base/text.h"
#include "schema/linked/row_schema.h"
#include "schema/schema_io.h"
#include "schema/structure.h"

namespace twofold {
namespace {

std::string Qualified(const std::string& name, const LinkedSchema& schema, Role role) {
  std::vector<std::string> found;
  std::vector<std::string> bare;
  bool joins = false;
  for (size_t t = 0; t < schema.tables.size(); ++t) {
    const PrivateTable& table = schema.tables[t];
    for (size_t c = 0; c < table.schema.columns.size(); ++c) {
      const std::string full = schema.NameOf(t, c);
      bare.push_back(table.schema.columns[c].name);
      if (Folded(name) != Folded(full) && Folded(name) != Folded(table.schema.columns[c].name))
        continue;
      found.push_back(full);
      joins |= table.Joins(c);
    }
  }
  if (const std::string advice = Suggest(name, bare); found.empty() && !advice.empty()) {
    FailUsage("{} names {}, which no table has.{}", Option(Name(role)), Quoted(name), advice);
  }
  if (joins) {
    FailUsage("{} names {}, which joins tables and always gets fresh values.", Option(Name(role)),
              Quoted(name));
  }
  if (found.size() > 1 && std::ranges::count(found, name) == 0) {
    FailUsage("{} names {}, which several tables have.\nSay which, as in {}.", Option(Name(role)),
              Quoted(name), Quoted(found[0]));
  }
  return found.size() == 1 ? found[0] : name;
}

bool IsAncestor(const LinkedSchema& schema, size_t ancestor, size_t table) {
  while (table != 0) {
    table = schema.tables[table].parent();
    if (table == ancestor) return true;
  }
  return false;
}

/// Only a column that names a row's own grandparent, or one above it, may point to a private table.
void LinkToPrivate(size_t t, size_t c, size_t target, const Place& where, LinkedSchema& schema) {
  PrivateTable& table = schema.tables[t];
  const std::string name = Quoted(schema.tables[target].name);
  const auto refuse = [&](const std::string& why) {
    FailInput(where, "{}.\nSet `role = \"drop\"` for this column.", why);
  };
  if (target == t) {
    refuse("a self-reference ties rows of two people together, and no one budget covers that");
  }
  if (IsAncestor(schema, t, target)) {
    refuse(
        fmt::format("it points to {}, a descendant of its own table, which makes a cycle", name));
  }
  if (!IsAncestor(schema, target, t) || std::ranges::count(table.links, target, &Link::table) > 0) {
    refuse(fmt::format(
        "with this reference to {} beside its parent, a row can belong to two people", name));
  }
  if (schema.tables[target].key.size() != 1) {
    refuse(fmt::format("one column cannot hold the key of {}, which has several", name));
  }
  table.links.push_back({target, {c}});
  table.schema.columns[c].role = Role::kDrop;
}

void ResolveReference(size_t t, size_t c, bool named, const std::vector<std::string>& present,
                      LinkedSchema& schema, Monitor& monitor) {
  Column& column = schema.tables[t].schema.columns[c];
  const Place where{.file = schema.source, .table = schema.tables[t].name, .column = column.name};
  const std::string target = Quoted(column.references);
  for (size_t other = 0; other < schema.tables.size(); ++other) {
    if (Folded(schema.tables[other].name) != Folded(column.references)) continue;
    return LinkToPrivate(t, c, other, where, schema);
  }
  if (const std::optional<size_t> lookup = schema.FindPublic(column.references)) {
    if (schema.public_tables[*lookup].key.size() == 1) return;
    FailInput(where, "it references {}, which needs a `key` of one column.", target);
  }
  if (!FindName(column.references, present) && !FindName(column.references, schema.left_out)) {
    FailInput(where, "it references {}, and there is no such table.{}", target,
              Suggest(column.references, present));
  }
  if (named) {
    FailUsage(where, "it references {}, which is left out, so it can only be dropped.", target);
  }
  column.role = Role::kDrop;
  Note(monitor, "column {} is dropped, because it references {}, which is left out.",
       Named(schema.NameOf(t, c)), target);
}

void CheckRoles(LinkedSchema& schema, size_t t) {
  PrivateTable& table = schema.tables[t];
  if (const auto problem = ResolveStructure(table.schema)) {
    FailUsage(In(schema.source), "with these roles, {}", *problem);
  }
  if (table.key.empty() && table.links.empty() &&
      std::ranges::count(table.schema.columns, Role::kDrop, &Column::role) ==
          std::ssize(table.schema.columns)) {
    FailInput(In(schema.source), "table {} has no column to publish.", Quoted(table.name));
  }
}

}  // namespace

std::vector<std::vector<std::optional<Role>>> RolesByTable(const Roles& roles,
                                                           const LinkedSchema& schema) {
  Schema all{.source = schema.source};
  for (size_t t = 0; t < schema.tables.size(); ++t) {
    const std::vector<Column>& columns = schema.tables[t].schema.columns;
    for (size_t c = 0; c < columns.size(); ++c)
      all.columns.push_back(
          {.name = schema.NameOf(t, c), .role = columns[c].role, .derived = columns[c].derived});
  }
  Roles full = roles;
  for (std::string& name : full.keep) name = Qualified(name, schema, Role::kKeep);
  for (std::string& name : full.drop) name = Qualified(name, schema, Role::kDrop);
  for (std::string& name : full.protect) name = Qualified(name, schema, Role::kProtect);
  const std::vector<std::optional<Role>> given = RolesByColumn(full, all);
  std::vector<std::vector<std::optional<Role>>> by_table;
  auto next = given.begin();
  for (const PrivateTable& table : schema.tables) {
    by_table.emplace_back(next, next + std::ssize(table.schema.columns));
    next += std::ssize(table.schema.columns);
  }
  return by_table;
}

void ResolveRoles(const Roles& roles, const std::vector<std::string>& present, LinkedSchema& schema,
                  Monitor& monitor) {
  const auto given = RolesByTable(roles, schema);
  const auto kept = RolesByTable({.keep = roles.keep}, schema);
  for (size_t t = 0; t < schema.tables.size(); ++t) {
    for (size_t c = 0; c < given[t].size(); ++c) {
      Column& column = schema.tables[t].schema.columns[c];
      const bool protects = given[t][c] == Role::kProtect;
      column.open |= protects && column.size() == 0 && column.references.empty();
      SetRole(given[t][c], column);
      if (!column.references.empty() && column.role != Role::kDrop) {
        ResolveReference(t, c, protects || kept[t][c], present, schema, monitor);
      }
      if (t == 0 || column.role != Role::kKeep) continue;
      FailKeptChild(schema.NameOf(t, c), given[t][c] ? ErrorKind::kUsage : ErrorKind::kInput,
                    "In a child table, protect it or drop it.");
    }
    CheckRoles(schema, t);
    if (t > 0) ResolveSequence(t, schema);
  }
  if (schema.tables.size() == 1 &&
      std::ranges::none_of(schema.tables[0].schema.columns, &Column::is_protected)) {
    FailUsage("no column is left to protect: every one is kept or dropped.");
  }
}

void ResolveRoles(const Roles& roles, LinkedSchema& schema, Monitor& monitor) {
  std::vector<std::string> present;
  for (const PrivateTable& table : schema.tables) {
    for (const Column& column : table.schema.columns) present.push_back(column.references);
  }
  ResolveRoles(roles, present, schema, monitor);
}

void FailKeptChild(const std::string& name, ErrorKind kind, const Phrase& advice) {
  FailAs(kind, {},
         Say("column {} cannot be kept: a kept cell for each of a person's rows "
             "would show how many they have.\n{}",
             Named(name), advice));
}

void ResolveSequence(size_t t, LinkedSchema& schema) {
  PrivateTable& table = schema.tables[t];
  const Schema& own = table.schema;
  if (std::ranges::any_of(own.columns, &Column::open)) return;
  const Place where{.file = schema.source, .table = schema.one_file ? "" : table.name};
  const auto require_own = [&](size_t c, std::string_view key) {
    if (own.columns[c].is_protected() && !own.columns[c].since) return;
    FailInput(where,
              "`{}` names column {}, which must be protected, and be neither shared, derived nor "
              "counted with `since`.",
              key, Named(own.columns[c].name));
  };
  for (const ColumnCodes& term : own.sequence.first) require_own(term.column, "first");
  if (!own.sequence.order_by.empty()) {
    table.order_by = RequireColumn(own, own.sequence.order_by, "`order_by`");
    require_own(*table.order_by, "order_by");
    const Column& column = own.columns[*table.order_by];
    if (column.size() > kMostOrderedCodes) {
      FailInput(where,
                "column {} is the `order_by`, and may have at most {} values or bins.\nGive it a "
                "`type` and fewer `bins`.",
                Named(column.name), kMostOrderedCodes);
    }
    // The rows begin no earlier than `first` lets them.
    size_t values = OrderedValues(column);
    for (const auto& [c, codes] : own.sequence.first) {
      if (c != table.order_by || AscendsInNumbers(column)) continue;
      const std::vector<size_t> ranks = RanksOf(column);
      size_t earliest = values;
      for (const Code code : codes)
        earliest = std::min(earliest, code < ranks.size() ? ranks[code] : values);
      values -= earliest;
    }
    if (values < table.min_rows()) {
      FailInput(where,
                "`min_rows` is {}, but the rows ascend strictly in column {}, which has only "
                "{}.\nLower `min_rows`, or add values.",
                table.min_rows(), Named(column.name), Counted(values, "value") + " for them");
    }
  }
  std::ignore = RowSchema(schema, t);
}

}  // namespace twofold
