#include "verbs/complete_schema.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "boundary/discovery/discover.h"
#include "input/column_match.h"
#include "input/reblock.h"
#include "inspect/draft/draft.h"
#include "inspect/prepare/prepare.h"
#include "schema/linked/resolve.h"
#include "schema/linked/split.h"
#include "schema/schema_io.h"
#include "schema/structure.h"
#include "steps/plan/make_plan.h"
#include "verbs/key_check.h"
#include "verbs/names_like_cells.h"

namespace twofold {
namespace {

bool HasOpenColumn(const Schema& schema) {
  return std::ranges::any_of(schema.columns, &Column::open);
}

/// Discovery and the release must find the same people and cells, so both open the table with the
/// schema as it was before anything was found.
TableSource OpenedWith(const TableSource& source, Schema schema) {
  return {[source, schema = std::make_shared<const Schema>(std::move(schema))](const Schema*) {
            return source.open(schema.get());
          },
          source.repeatable, source.flags};
}

/// Refuses what cannot go with discovery, before the long work.
DiscoveryOptions DiscoveryFor(const Schema& schema, const TableOptions& options) {
  if (options.budget.trust != Trust::kCurator) RequireDescribed(schema);
  if (!options.budget.epsilon || options.keying.id) {
    FailUsage("{} needs a schema that describes every protected column.",
              Option(options.keying.id ? "id" : "column-epsilon"));
  }
  CheckKeyForCurator(options.keying);
  return {.budget = options.budget,
          .key = options.keying.key,
          .chosen = options.roles.protect,
          .threads = options.threads};
}

void NoteDropped(std::span<const Domain> found, Monitor& monitor) {
  for (const Domain& domain : found) {
    if (domain.column.is_protected()) continue;
    Note(monitor, domain.where, "dropped, because {}", domain.reason);
  }
  if (std::ranges::none_of(found, &Domain::too_rare)) return;
  Note(monitor,
       "names and free text are meant to be dropped. To release another column, describe it in a "
       "schema, raise {}, or drop columns that you do not need.\nSplit a \"tick all that apply\" "
       "column into one yes-or-no column for each answer.",
       Option("epsilon"));
}

[[noreturn]] void FailNothingFound(const std::string& source) {
  FailInput(
      In(source),
      "no column has a value that is common enough to be found privately, so there is nothing "
      "to release.\nMore rows or a larger {} would help, and so would fewer columns. Or declare "
      "the values in a schema, which costs nothing: `twofold schema` drafts one.",
      Option("epsilon"));
}

void ResolveFound(Schema& schema) {
  if (const auto problem = ResolveStructure(schema))
    FailInput(In(schema.source), "with the columns that were found, {}", *problem);
}

}  // namespace

CompletedTable CompleteSchema(const TableSource& source, const TableOptions& options,
                              Monitor& monitor) {
  CompletedTable table{options.schema.value(), source};
  Schema& schema = table.schema;
  Roles roles = options.roles;
  const size_t listed = schema.columns.size();
  const bool names_columns = !roles.keep.empty() || !roles.drop.empty() || !roles.protect.empty();
  const auto hold = [&] {
    if (table.source.repeatable) return;
    table.source = HeldInMemory(*source.open(&schema));
    table.source.flags = source.flags;
  };
  std::optional<TableInfo> info;
  if (schema.rest && (schema.rest != Role::kDrop || names_columns || schema.unit)) {
    hold();
    info = table.source.open(&schema)->info();
    ListRest(*info, schema);
    schema.header = source.flags.header.value_or(schema.header);
  }
  // Every column is listed now. The table is still read as one that was not described whole.
  if (info) schema.rest = Role::kDrop;
  const std::vector<std::string> id = schema.unit ? schema.unit->id : std::vector<std::string>();
  DropId(id, schema, roles);
  ApplyRoles(roles, schema);

  std::vector<Domain> found;
  const bool discovers = HasOpenColumn(schema);
  DiscoveryOptions discovery = discovers ? DiscoveryFor(schema, options) : DiscoveryOptions();
  if (discovers) hold();
  if (info || discovers) {
    Schema layout = schema;
    if (schema.unit) layout.owner = SplitByUnit(schema).tables[0].key;
    table.source = OpenedWith(table.source, std::move(layout));
  }
  if (discovers) {
    if (schema.unit) {
      discovery.pick = [&](const Key& key) {
        const LinkedSchema split = SplitByUnit(schema);
        return PickRows(split, InputOfUnits(table.source, split), key, monitor);
      };
    }
    found = Discover({{{table.source, &schema, listed}}}, discovery, monitor);
    if (info && !source.flags.header) RefuseNamesLikeCells(schema, listed, *info);
    if (std::ranges::none_of(schema.columns, &Column::is_protected))
      FailNothingFound(table.source.open(&schema)->info().source);
    NoteDropped(found, monitor);
  }
  if (!info && !discovers) return table;
  // The names of columns that are not released stay out of the receipt: they may be a person.
  if (info && schema.header) {
    const auto left_out = std::ranges::remove_if(
        std::span(schema.columns).subspan(listed), [&](const Column& column) {
          return column.role == Role::kDrop && !FindName(column.name, id);
        });
    schema.columns.resize(schema.columns.size() - left_out.size());
  }
  if (schema.unit) {
    std::erase_if(schema.unit->shared, [&](const std::string& name) {
      return std::ranges::none_of(schema.columns, [&](const Column& column) {
        return Folded(column.name) == Folded(name);
      });
    });
  }
  ResolveFound(schema);
  return table;
}

LinkedInput CompleteLinked(const LinkedInput& input, const LinkedSchema& given,
                           const TableOptions& options, LinkedSchema& schema, Monitor& monitor) {
  const auto open = std::ranges::find_if(schema.tables, HasOpenColumn, &PrivateTable::schema);
  if (open == schema.tables.end()) return input;
  DiscoveryOptions discovery = DiscoveryFor(open->schema, options);
  for (std::string& name : discovery.chosen) name = name.substr(name.find('.') + 1);
  LinkedInput read = input;
  std::vector<OpenTable> tables;
  for (size_t t = 0; t < schema.tables.size(); ++t) {
    PrivateTable& table = schema.tables[t];
    TableSource& source =
        read.tables.at(input.names()[FindName(table.name, input.names()).value()]);
    source = OpenedWith(source, table.schema);
    tables.push_back({source, &table.schema, given.tables[t].schema.columns.size()});
  }
  discovery.pick = [&](const Key& key) { return PickRows(schema, read, key, monitor); };
  const std::vector<Domain> found = Discover(tables, discovery, monitor);
  const auto protects = [](const PrivateTable& table) {
    return std::ranges::any_of(table.schema.columns, &Column::is_protected);
  };
  if (std::ranges::none_of(schema.tables, protects)) FailNothingFound(input.source);
  NoteDropped(found, monitor);
  for (PrivateTable& table : schema.tables) ResolveFound(table.schema);
  for (size_t t = 1; t < schema.tables.size(); ++t) ResolveSequence(t, schema);
  return read;
}

}  // namespace twofold
