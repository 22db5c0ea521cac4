#include "schema/linked/split.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "schema/linked/resolve.h"
#include "schema/schema_io.h"
#include "schema/structure.h"
#include "schema/unit.h"

namespace twofold {
namespace {

/// For each column, whether it is the same in all of a unit's rows.
std::vector<bool> SharedColumns(const Schema& schema) {
  std::vector<bool> shared(schema.columns.size());
  for (const std::string& name : schema.unit->shared) {
    const size_t c = RequireColumn(schema, name, Option("per-person"));
    const Column& column = schema.columns[c];
    // A curator drops a column in which nothing was found, and a role flag may drop any.
    if (column.derived &&
        std::ranges::count(schema.unit->shared, schema.columns[column.derived->from].name) == 0) {
      FailUsage("column {} is derived from {}, so only that can be shared.", Named(name),
                Quoted(schema.columns[column.derived->from].name));
    }
    shared[c] = column.published();
  }
  for (size_t c = 0; c < shared.size(); ++c) {
    const Column& column = schema.columns[c];
    if (column.derived) shared[c] = shared[column.derived->from];
    if (column.time_of) shared[c] = shared[*column.time_of];
  }
  return shared;
}

void RefuseSharedOnOwn(const Schema& schema, const std::vector<bool>& shared) {
  const auto require = [&](size_t c, const std::string& what) {
    if (shared[c]) return;
    FailUsage(In(schema.source),
              "{} rests on column {}, which differs between the rows of a {}.\nName that among the "
              "`shared` columns too, or in {}.",
              what, Named(schema.columns[c].name), schema.unit->name, Option("per-person"));
  };
  for (size_t c = 0; c < shared.size(); ++c) {
    const Column& column = schema.columns[c];
    if (!shared[c]) continue;
    for (const ColumnCodes& term : column.applies_if)
      require(term.column, "the shared column " + Quoted(column.name));
    if (column.since) require(*column.since, "the shared column " + Quoted(column.name));
  }
  for (const Totals& totals : schema.totals) {
    require(totals.column, "[totals]");
    require(*schema.weight(), "[totals]");
  }
}

}  // namespace

LinkedSchema SplitByUnit(Schema schema) {
  const Unit& unit = *schema.unit;
  std::vector<size_t> key;
  for (const std::string& id : unit.id) {
    key.push_back(RequireColumn(schema, id, Option("person")));
    if (FindName(id, unit.shared) || Folded(id) == Folded(schema.sequence.size))
      FailUsage("column {} is the id of a {}, and gets fresh values.\nName it only as that.",
                Named(id), unit.name);
    SetRole(Role::kDrop, schema.columns[key.back()]);
  }
  const std::vector<bool> shared = SharedColumns(schema);
  RefuseSharedOnOwn(schema, shared);
  PrivateTable units{.name = "people", .schema = schema, .key = key};
  PrivateTable rows{.name = "rows",
                    .schema = schema,
                    .links = {{0, key}},
                    .count = CountBins(unit.min_rows, *unit.max_rows)};
  for (size_t c = 0; c < shared.size(); ++c) {
    SetRole(Role::kDrop, (shared[c] ? rows : units).schema.columns[c]);
    if (rows.schema.columns[c].role != Role::kKeep) continue;
    FailKeptChild(schema.columns[c].name, ErrorKind::kUsage,
                  Say("Protect it or drop it.\nIf it is the same in all of them, name it in "
                      "`shared` or {} too.",
                      Option("per-person")));
  }
  const auto all_shared = [&](const ComparingRule& rule) {
    return std::ranges::all_of(rule.terms,
                               [&](const ColumnCodes& term) { return shared[term.column]; }) &&
           std::ranges::all_of(rule.comparisons, [&](ColumnBound bound) {
             return shared[bound.left] && shared[bound.right];
           });
  };
  for (PrivateTable* table : {&units, &rows}) {
    const auto foreign = [&](const ComparingRule& rule) {
      return all_shared(rule) != (table == &units);
    };
    std::erase_if(table->schema.forbid,
                  [&](const ForbidRule& rule) { return foreign({rule.terms}); });
    std::erase_if(table->schema.comparing, foreign);
  }
  units.schema.row_rules.clear();
  units.schema.sequence = {};
  rows.schema.totals.clear();
  LinkedSchema linked{
      .source = schema.source, .tables = {std::move(units), std::move(rows)}, .one_file = true};
  if (!schema.sequence.size.empty())
    linked.tables[1].size = AddSizeColumn(schema.sequence.size, linked.tables[0].schema);
  ResolveSequence(1, linked);
  return linked;
}

Schema Rejoined(const LinkedSchema& schema) {
  const Schema& units = schema.tables[0].schema;
  Schema rows = schema.tables[1].schema;
  for (size_t c = 0; c < rows.columns.size(); ++c) {
    if (units.columns[c].role != Role::kDrop || units.columns[c].derived)
      rows.columns[c] = units.columns[c];
  }
  rows.forbid.insert(rows.forbid.begin(), units.forbid.begin(), units.forbid.end());
  rows.comparing.insert(rows.comparing.begin(), units.comparing.begin(), units.comparing.end());
  rows.totals = units.totals;
  rows.owner = schema.tables[0].key;
  return rows;
}

}  // namespace twofold
