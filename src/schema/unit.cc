#include "schema/unit.h"

#include <algorithm>

#include "base/fail.h"
#include "base/names.h"
#include "base/text.h"
#include "schema/conditions.h"
#include "schema/schema_io.h"
#include "schema/structure.h"

namespace twofold {
namespace {

std::vector<std::string> NamesOf(const Schema& schema) {
  std::vector<std::string> names(schema.columns.size());
  std::ranges::transform(schema.columns, names.begin(), &Column::name);
  return names;
}

/// A schema with `rest` may name a column that it does not list.
std::string ReadKnownName(const SchemaNode& node, const Schema& schema) {
  return schema.rest ? node.String()
                     : schema.columns[ReadColumnName(node, node.String(), schema)].name;
}

}  // namespace

void ReadSequence(const SchemaNode& node, Schema& schema) {
  Sequence& sequence = schema.sequence;
  if (const auto order = node.Find("order_by")) sequence.order_by = ReadKnownName(*order, schema);
  if (const auto size = node.Find("size")) sequence.size = size->String();
  const std::optional<SchemaNode> first = node.Find("first");
  if (!first) return;
  const ComparingRule conditions = ReadConditions(*first, schema);
  if (!conditions.comparisons.empty() || conditions.terms.empty())
    first->Fail("`first` lists the values of the first row, as in { relation = [\"Head\"] }.");
  for (const auto& [c, codes] : conditions.terms) {
    const Column& column = schema.columns[c];
    if (!column.coded()) {
      first->Fail(
          Say("`first` names column {}, which needs `values` or `bins`.\nProtect that "
              "column, or remove `first`.",
              Named(column.name)));
    }
    if (codes.size() == column.size()) {
      first->Fail(Say("this lists every value of column {}, and leaves none for the other rows.",
                      Named(column.name)));
    }
  }
  sequence.first = conditions.terms;
}

void AddSequence(const Schema& schema, Json& json) {
  const Sequence& sequence = schema.sequence;
  if (!sequence.order_by.empty()) json["order_by"] = sequence.order_by;
  if (!sequence.first.empty()) json["first"] = ConditionsToJson(sequence.first, schema);
  if (!sequence.size.empty()) json["size"] = sequence.size;
}

void ReadUnit(const SchemaNode& node, Schema& schema) {
  node.AllowKeys({"name", "id", "min_rows", "max_rows", "shared", "order_by", "first", "size"});
  if (schema.rows_are_people)
    node.Fail("[unit] and `rows_are_people` contradict each other.\nRemove one.");
  Unit& unit = schema.unit.emplace();
  if (const auto name = node.Find("name")) {
    unit.name = name->String();
    if (Trim(unit.name).empty()) name->Fail("the unit needs a name, such as \"household\".");
  }
  const SchemaNode id = node.Require("id");
  for (const SchemaNode& item : id.OneOrMore()) {
    if (FindName(item.String(), unit.id))
      item.Fail(Say("{} is in this list twice.", Quoted(item.String())));
    unit.id.push_back(item.String());
  }
  if (unit.id.empty()) id.Fail("this list needs at least one column.");
  constexpr auto kMost = static_cast<int64_t>(kMostRowsPerUnit);
  if (const auto least = node.Find("min_rows")) unit.min_rows = least->Integer(1, kMost);
  if (const auto most = node.Find("max_rows")) {
    unit.max_rows = most->Integer(1, kMost);
    if (*unit.max_rows < unit.min_rows) most->Fail("`max_rows` is below `min_rows`.");
  }
  if (const auto shared = node.Find("shared")) {
    for (const SchemaNode& item : shared->OneOrMore())
      unit.shared.push_back(ReadKnownName(item, schema));
  }
  ReadSequence(node, schema);
}

Json UnitToJson(const Schema& schema) {
  const Unit& unit = *schema.unit;
  Json json = {{"name", unit.name}, {"id", unit.id}, {"min_rows", unit.min_rows}};
  if (unit.max_rows) json["max_rows"] = *unit.max_rows;
  json["shared"] = unit.shared;
  AddSequence(schema, json);
  return json;
}

void ApplyUnit(const Unit& flags, Schema& schema) {
  if (flags.id.empty() && !schema.unit) {
    if (flags.max_rows) FailUsage("{} goes with {}.", Option("max-rows"), Option("person"));
    if (!flags.shared.empty())
      FailUsage("{} goes with {}.", Option("per-person"), Option("person"));
    if (schema.row_rules.empty()) return;
    FailInput(In(schema.source),
              "a rule with `of` compares the rows of a unit, and there is none.\nAdd [unit], or "
              "remove the rule.");
  }
  Unit& unit = schema.unit ? *schema.unit : schema.unit.emplace();
  if (!flags.id.empty()) unit.id = flags.id;
  if (!flags.shared.empty()) unit.shared = flags.shared;
  if (flags.max_rows) unit.max_rows = flags.max_rows;
  if (!unit.max_rows) {
    FailUsage(
        "{} needs {} N, or `max_rows` under [unit]: the most rows that a {} may have in the "
        "release.\nChoose it without looking at the data, since it is published.",
        flags.id.empty() ? schema.source : Option("person"), Option("max-rows"), unit.name);
  }
  if (*unit.max_rows < unit.min_rows || *unit.max_rows > kMostRowsPerUnit)
    FailUsage("{} must be from {} to {}.", Option("max-rows"), unit.min_rows, kMostRowsPerUnit);
  for (const std::string& id : unit.id) {
    // A flag that nearly names a column is more likely a slip than a column that is not listed.
    const std::vector<std::string> names = NamesOf(schema);
    if (!FindName(id, names) && (flags.id.empty() || (!schema.rest && Suggest(id, names).empty())))
      schema.columns.push_back({id, Role::kDrop});
  }
  if (!schema.sequence.size.empty()) AddSizeColumn(schema.sequence.size, schema);
}

size_t AddSizeColumn(const std::string& name, Schema& schema) {
  const size_t c = FindName(name, NamesOf(schema)).value_or(schema.columns.size());
  if (c == schema.columns.size()) schema.columns.push_back({name});
  SetRole(Role::kDrop, schema.columns[c]);
  return c;
}

}  // namespace twofold
