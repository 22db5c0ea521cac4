#include "schema/structure_reader.h"

#include <algorithm>

#include "base/message.h"
#include "base/text.h"
#include "schema/column_reader.h"
#include "schema/conditions.h"
#include "schema/derived.h"
#include "schema/row_rules.h"
#include "schema/schema_io.h"
#include "schema/structure.h"

namespace twofold {
namespace {

std::vector<size_t> NamedBy(const SchemaNode& node, const Schema& schema) {
  std::vector<size_t> named;
  for (const char* key : {"since", "from"}) {
    if (const auto name = node.Find(key))
      named.push_back(ReadColumnName(*name, name->String(), schema));
  }
  if (const auto conditions = node.Find("applies_if")) {
    for (const auto& [name, entry] : conditions->Entries())
      named.push_back(ReadColumnName(entry, name, schema));
  }
  return named;
}

/// The columns, each after those that it names.
std::vector<size_t> DependencyOrder(std::span<const SchemaNode> columns, const Schema& schema) {
  struct Visit {
    size_t column;
    std::vector<size_t> waits_for;
  };
  std::vector<size_t> order;
  std::vector<bool> seen(columns.size());
  std::vector<Visit> path;
  const auto enter = [&](size_t c) {
    if (const auto again = std::ranges::find(path, c, &Visit::column); again != path.end()) {
      std::string cycle;
      for (const Visit& visit : std::span(again, path.end()))
        cycle += Quoted(schema.columns[visit.column].name) + " rests on ";
      columns[c].Fail(
          Say("this is a cycle: {}{}.\nRemove one `applies_if`, `from` or `since` among them.",
              cycle, Quoted(schema.columns[c].name)));
    }
    if (!seen[c]) path.push_back({c, NamedBy(columns[c], schema)});
    seen[c] = true;
  };
  for (size_t first = 0; first < columns.size(); ++first) {
    for (enter(first); !path.empty();) {
      if (path.back().waits_for.empty()) {
        order.push_back(path.back().column);
        path.pop_back();
        continue;
      }
      const size_t next = path.back().waits_for.back();
      path.back().waits_for.pop_back();
      enter(next);
    }
  }
  return order;
}

/// Lets a column be missing where it does not apply.
void AllowSkipping(Column& column) {
  column.required |= !column.nullable;
  column.nullable = true;
}

void ReadSince(const SchemaNode& node, size_t c, Schema& schema) {
  Column& column = schema.columns[c];
  column.since = ReadColumnName(node, node.String(), schema);
  Column& start = schema.columns[*column.since];
  LendType(column, start);
  if (start.type != column.type || start.digits != column.digits) {
    node.Fail(Say("column {} must have the same `type`{} as this one, \"{}\".", Named(start.name),
                  column.type == ColumnType::kDecimal ? " and `digits`" : "",
                  TypeName(column.type)));
  }
  if (!start.bands.empty()) {
    node.Fail(
        Say("column {} is published in `bands`, so nothing can be counted from it.\nRemove "
            "them, and derive the bands with `from`.",
            Named(start.name)));
  }
  if (column.type == ColumnType::kTime && !column.bins.empty() &&
      (column.bins.front() < 0 || column.bins.back() > kMinutesInDay)) {
    node.Fail("a time is counted forward, so `bins` must lie from 0 to 1440 minutes.");
  }
  if (start.nullable || !start.special.empty()) AllowSkipping(column);
}

/// Only a schema that twofold stored has this key.
void ReadTimeOf(const SchemaNode& node, size_t c, Schema& schema) {
  Column& column = schema.columns[c];
  column.time_of = ReadColumnName(node, node.String(), schema);
  const Column& timestamp = schema.columns[*column.time_of];
  const bool fits = column.type == ColumnType::kTime && timestamp.type == ColumnType::kTimestamp &&
                    !column.since && !timestamp.since && !column.bins.empty();
  if (!fits && (column.is_protected() || timestamp.is_protected()))
    node.Fail("`time_of` is for a time of day, and names its timestamp.");
}

void ReadAppliesIf(const SchemaNode& node, size_t c, Schema& schema) {
  ComparingRule conditions = ReadConditions(node, schema);
  if (!conditions.comparisons.empty()) {
    node.Fail(
        "a bound in `applies_if` cannot be another column.\nCompare columns in a [[forbid]] rule.");
  }
  if (conditions.terms.empty()) node.Fail("`applies_if` names no column.");
  schema.columns[c].applies_if = std::move(conditions.terms);
  AllowSkipping(schema.columns[c]);
}

void ReadRule(const SchemaNode& node, Schema& schema) {
  ComparingRule rule = ReadConditions(node, schema);
  if (const auto problem = RuleProblem(rule, schema)) node.Fail(*problem);
  if (!rule.comparisons.empty()) {
    schema.comparing.push_back(std::move(rule));
    return;
  }
  const auto always = [&](const ColumnCodes& term) {
    return term.codes.size() == schema.columns[term.column].size();
  };
  if (std::ranges::all_of(rule.terms, always)) node.Fail("this rule forbids every row.");
  schema.forbid.push_back({std::move(rule.terms)});
}

}  // namespace

void ReadStructure(const SchemaNode& table, std::span<const SchemaNode> columns, Schema& schema) {
  for (const size_t c : DependencyOrder(columns, schema)) {
    const SchemaNode& node = columns[c];
    if (const auto of = node.Find("time_of")) ReadTimeOf(*of, c, schema);
    if (node.Find("from")) ReadDerived(node, c, schema);
    if (const auto since = node.Find("since")) ReadSince(*since, c, schema);
    if (const auto conditions = node.Find("applies_if")) ReadAppliesIf(*conditions, c, schema);
    const Column& column = schema.columns[c];
    if (!column.matrix.empty() && column.matrix.size() != column.size()) {
      node.Fail(
          "the column can be missing, so its `matrix` needs a row for that.\nAdd it, and set "
          "`nullable = true`.");
    }
  }
  if (const auto rules = table.Find("forbid")) {
    for (const SchemaNode& item : rules->Items()) {
      if (!NamesOtherRow(item)) ReadRule(item, schema);
    }
  }
  if (const auto totals = table.Find("totals")) ReadTotals(*totals, schema);
  for (size_t c = 0; c < columns.size(); ++c) {
    const auto role = columns[c].Find("role");
    if (role && role->String() == "drop") SetRole(Role::kDrop, schema.columns[c]);
  }
  if (const auto problem = ResolveStructure(schema)) table.Fail(*problem);
}

}  // namespace twofold
