#include "inspect/draft/draft.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "input/column_match.h"
#include "inspect/draft/draft_column.h"
#include "inspect/draft/identifiers.h"
#include "inspect/draft/scale.h"
#include "inspect/draft/suggestions.h"
#include "schema/schema_io.h"

namespace twofold {
namespace {

/// In files joined end to end, a later header would be a person, and its names would be values.
void RefuseRepeatedHeader(const TableProfile& table) {
  size_t named = 0;
  for (size_t c = 0; c < table.columns.size(); ++c) {
    const ColumnProfile& profile = table.columns[c];
    const std::string_view name = Trim(table.info.columns[c].name);
    if (!profile.values || profile.present == 0 || name.empty()) continue;
    if (!profile.values->cells.Find(name)) return;
    ++named;
  }
  if (named < 2) return;
  FailInput(
      "{}: the header occurs again among the rows, as it does when files are joined.\nRemove its "
      "copies{}.",
      table.info.source,
      table.info.columns[0].dialect == Dialect::kNone
          ? fmt::format(". If it is a person, pass {}", Option("no-header"))
          : "");
}

}  // namespace

void DropPerson(const std::string& person, const Schema& schema, Roles& roles) {
  if (FindName(person, roles.keep) || FindName(person, roles.protect) ||
      FindName(person, roles.drop)) {
    FailUsage("column {} is {}, so it gets fresh values and takes no role.", Quoted(person),
              Option("person"));
  }
  const std::string_view advice = "\nA schema lists that column too, with role = \"drop\".";
  roles.drop.push_back(schema
                           .columns[RequireColumn(schema, person, Option("person"),
                                                  schema.read_from_data ? "" : advice)]
                           .name);
}

Draft DraftSchema(const TableSource& source, Roles roles, size_t threads, Monitor& monitor,
                  const DraftHints& hints) {
  const std::unique_ptr<TableReader> reader = source.open(nullptr);
  const TableInfo& info = reader->info();
  Draft draft{.schema = {.source = info.source, .read_from_data = true, .format = 2}};
  Schema& schema = draft.schema;
  for (std::string& name : DistinctNames(info)) schema.columns.push_back({std::move(name)});
  if (hints.person) DropPerson(*hints.person, schema, roles);
  const std::vector<std::optional<Role>> given = RolesByColumn(roles, schema);
  // A column kept by --rest is read too, since nobody has looked at it.
  const std::vector<std::optional<Role>> named =
      RolesByColumn({.keep = roles.keep, .drop = roles.drop}, schema);
  std::vector<bool> wanted(given.size());
  for (size_t c = 0; c < wanted.size(); ++c) wanted[c] = !named[c] && given[c] != Role::kDrop;

  std::vector<std::string> owner;
  if (hints.person) owner.push_back(*hints.person);
  TableProfile table = ProfileTable(*reader, wanted, hints.missing, owner, threads, monitor);
  for (ColumnProfile& profile : table.columns) profile.min_count = hints.min_count;
  if (table.rows == 0) FailInput("{}: the table has no rows.", info.source);
  RefuseRepeatedHeader(table);
  schema.reading = Completed(Completed({}, source.flags), info.detected);
  std::vector<const ColumnProfile*> profiles;
  profiles.reserve(table.columns.size());
  for (const ColumnProfile& profile : table.columns) profiles.push_back(&profile);
  schema.missing = ChooseMissing(profiles, hints.missing);

  bool dropped = false;
  for (size_t c = 0; c < given.size(); ++c) {
    Column& column = schema.columns[c];
    draft.remarks.push_back(DraftColumn(table, c, schema.missing, given[c], column, monitor));
    dropped |= !given[c] && column.role == Role::kDrop;
    if (column.name != Normalized(info.columns[c].name)) {
      monitor.Note(fmt::format("{}: column {} has no name of its own, and is called {}.",
                               info.source, c + 1, Quoted(column.name)));
    }
    if (given[c] != Role::kKeep || !wanted[c]) continue;
    const ColumnProfile& profile = table.columns[c];
    if (profile.shape.dates[0].exact()) continue;
    if (const auto kind =
            Unpublishable(column.name, profile, info.notation, NumberScale(profile).has_value())) {
      monitor.Warn(fmt::format(
          "{} looks like {}, and {} keep publishes it as it is.\nUse {} to leave it out.",
          info.Called(c), *kind, Option("rest"), Option("drop")));
    }
  }
  if (dropped && std::ranges::none_of(schema.columns, &Column::is_protected)) {
    FailInput(
        "{}: no column is left to protect once identifiers and free text are dropped.\nName one "
        "with {}, or write a schema.",
        info.source, Option("protect"));
  }
  AddSuggestions(profiles, info.notation, draft, monitor);
  ApplyRoles({}, schema);
  schema.source = "the drafted schema";
  return draft;
}

}  // namespace twofold
