#include "inspect/draft/draft.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "input/column_match.h"
#include "inspect/draft/table_drafter.h"
#include "schema/column_index.h"
#include "schema/schema_io.h"

namespace twofold {

void DropId(const std::vector<std::string>& id, const Schema& schema, Roles& roles) {
  for (const std::string& name : id) {
    if (FindName(name, roles.keep) || FindName(name, roles.protect) || FindName(name, roles.drop)) {
      FailUsage("column {} is {} or the unit's `id`, so it gets fresh values and takes no role.",
                Named(name), Option("person"));
    }
    roles.drop.push_back(schema.columns[RequireColumn(schema, name, Option("person"))].name);
  }
}

Draft DraftSchema(const TableSource& source, Roles roles, size_t threads, Monitor& monitor,
                  const DraftHints& hints) {
  std::unique_ptr<TableReader> reader = source.open(nullptr);
  const std::string name = reader->info().source;
  Schema outline{.source = name, .read_from_data = true, .rest = Role::kProtect};
  ListRest(reader->info(), outline);
  DropId(hints.id, outline, roles);
  const std::vector<std::optional<Role>> given = RolesByColumn(roles, outline);
  const std::vector<std::optional<Role>> named = RolesByColumn({.keep = roles.keep}, outline);
  std::vector<TableDrafter::Task> tasks;
  for (size_t c = 0; c < given.size(); ++c) {
    tasks.push_back(given[c] == Role::kKeep && !named[c] ? TableDrafter::Task::kCheckKept
                                                         : TableDrafter::TaskFor(given[c]));
    if (outline.columns[c].name == Normalized(reader->info().columns[c].name)) continue;
    Note(monitor, In(name), "column {} has no name of its own, and is called {}.", c + 1,
         Quoted(outline.columns[c].name));
  }

  TableDrafter drafter(hints, threads, monitor);
  const Census census = drafter.Add(source, std::move(reader), tasks, hints.id);
  if (census.rows == 0) FailInput(In(name), "the table has no rows.");
  Draft draft = std::move(drafter.Finish()[0]);
  Schema& schema = draft.schema;
  schema.read_from_data = true;
  schema.format = 2;
  schema.reading = Completed(Completed({}, source.flags), census.info.detected);
  for (size_t c = 0; c < given.size(); ++c) {
    if (given[c] == Role::kKeep) schema.columns[c].role = Role::kKeep;
  }
  const bool dropped =
      std::ranges::any_of(draft.remarks, [](auto& remark) { return !remark.empty(); });
  const bool protects = std::ranges::any_of(schema.columns, &Column::is_protected);
  if (dropped && !protects && !hints.may_drop_all) {
    FailInput(
        In(name),
        "no column is left to protect once identifiers and rare values are dropped.\nName one "
        "with {}, lower {} in {}, or write a schema.",
        Option("protect"), Option("min-count"), Command("twofold schema"));
  }
  if (protects || !hints.may_drop_all) ApplyRoles({}, schema);
  schema.source = "the drafted schema";
  return draft;
}

void DraftOpenColumns(const TableSource& source, const Roles& roles, size_t threads,
                      Monitor& monitor, Schema& schema) {
  if (schema.rest && source.repeatable) ListRest(source.open(&schema)->info(), schema);
  if (schema.rest) schema.rest = Role::kDrop;
  Roles all = roles;
  const std::vector<std::string> id = schema.unit ? schema.unit->id : std::vector<std::string>();
  DropId(id, schema, all);
  ApplyRoles(all, schema);
  if (std::ranges::none_of(schema.columns, &Column::open)) return;
  const TableSource as_described{[&](const Schema*) { return source.open(&schema); }};
  const Schema drafted =
      DraftSchema(as_described, {}, threads, monitor, {schema.missing, id, 1}).schema;
  const ColumnIndex index(drafted);
  for (Column& column : schema.columns) {
    const std::optional<size_t> found = column.open ? index.Find(column.name) : std::nullopt;
    if (found) column = drafted.columns[*found];
  }
  schema.missing = drafted.missing;
  ApplyRoles({}, schema);
}

}  // namespace twofold
