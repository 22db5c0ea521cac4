#include <cmath>

#include "base/json.h"
#include "base/names.h"
#include "schema/coding.h"
#include "schema/merge_rules.h"
#include "schema/scalar.h"
#include "schema/schema_io.h"
#include "schema/unit.h"

namespace twofold {
namespace {

Json NumberToJson(int64_t units, int digits) {
  if (digits == 0) return units;
  return static_cast<double>(units) / std::pow(10.0, digits);
}

Json EdgeToJson(int64_t units, const Column& column) {
  if (column.edge_type() >= ColumnType::kDate) return FormatEdge(units, column);
  return NumberToJson(units, column.digits);
}

Json EdgesToJson(const std::vector<int64_t>& edges, const Column& column) {
  Json list = Json::array();
  for (const int64_t edge : edges) list.push_back(EdgeToJson(edge, column));
  return list;
}

/// How a schema names a code.
Json CodeToJson(const Column& column, size_t code) {
  if (code >= column.present()) return "";
  if (code < column.bin_count()) return EdgeToJson(column.bins[code], column);
  return DescribeCode(column, static_cast<Code>(code));
}

Json ColumnToJson(const Column& column, const Schema& schema) {
  Json json = {{"name", column.name}, {"role", Name(column.role)}};
  if (column.time_of) json["time_of"] = schema.columns[*column.time_of].name;
  const bool dropped = column.role == Role::kDrop;
  if (dropped && (column.derived || column.type > ColumnType::kDate)) return json;
  if (column.binned()) json["type"] = TypeName(column.type);
  if (column.type == ColumnType::kDecimal) json["digits"] = column.digits;
  if (column.date_order) json["date_order"] = Name(*column.date_order);
  if (column.coded()) {
    if (column.binned()) json["bins"] = EdgesToJson(column.bins, column);
    if (!column.binned()) json["values"] = column.values;
  }
  if (column.nullable) json["nullable"] = true;
  if (column.other && column.coded()) json["other"] = CodeToJson(column, *column.other);
  if (column.missing_as_other && column.coded()) json["missing_as_other"] = true;
  if (column.epsilon && column.is_protected()) json["epsilon"] = *column.epsilon;
  if (!column.matrix.empty() && column.is_protected()) json["matrix"] = column.matrix;
  if (dropped) return json;
  if (!column.special.empty()) json["special"] = column.special;
  if (!column.missing.empty()) json["missing"] = column.missing;
  for (const auto& [text, code] : column.merge) json["merge"][column.values[code]].push_back(text);
  for (const MergeRule& rule : column.merge_rules)
    json["merge"][column.values[rule.code]].push_back(MergeRuleToJson(rule));
  if (!column.time_bins.empty())
    json["time_bins"] = EdgesToJson(column.time_bins, {.type = ColumnType::kTime});
  if (column.since) json["since"] = schema.columns[*column.since].name;
  return json;
}

/// A code as the key of a table.
std::string CodeToKey(const Column& column, size_t code) {
  if (code < column.bin_count()) return FormatEdge(column.bins[code], column);
  return CodeToJson(column, code).get<std::string>();
}

void AddDerivation(const Column& column, const Schema& schema, Json& json) {
  const auto& [from, edges, map] = *column.derived;
  const Column& source = schema.columns[from];
  json.erase("role");
  json["from"] = source.name;
  json["values"] = column.values;
  if (!edges.empty()) json["bins"] = EdgesToJson(edges, source);
  const size_t bands = edges.empty() ? source.bin_count() : edges.size() - 1;
  for (size_t slot = 0; slot < map.size(); ++slot) {
    if (slot < bands) {
      json["bands"].push_back(CodeToJson(column, map[slot]));
    } else {
      json["map"][CodeToKey(source, slot - bands + source.bin_count())] =
          CodeToJson(column, map[slot]);
    }
  }
}

void AddPublishing(const Column& column, const Schema& schema, Json& json) {
  if (!column.label.empty()) json["label"] = column.label;
  if (!column.bands.empty()) json["bands"] = column.bands;
  if (column.round_to > 1)
    json["round_to"] = column.edge_type() == ColumnType::kDuration
                           ? EdgeToJson(column.round_to, column)
                           : NumberToJson(column.round_to, column.digits);
  if (column.weight) json["weight"] = true;
  if (column.derived) AddDerivation(column, schema, json);
  if (column.is_protected() || column.derived) json.update(CodingToJson(column.coding));
  if (!column.coded()) return;
  if (!column.applies_if.empty()) json["applies_if"] = ConditionsToJson(column.applies_if, schema);
  if (column.required) json.erase("nullable");
}

/// A column has one entry in a rule. One that has a comparison and a list, as a range with one
/// fixed bound gives, has the list in that entry, under `in`.
Json ComparingToJson(const ComparingRule& rule, const Schema& schema) {
  Json json = ConditionsToJson(rule.terms, schema);
  for (const auto& [left, right, below] : rule.comparisons) {
    Json& range = json[schema.columns[left].name];
    if (range.is_array()) range = Json::object({{"in", range}});
    range[below ? "below" : "from"]["column"] = schema.columns[right].name;
  }
  return json;
}

}  // namespace

Json ConditionsToJson(const std::vector<ColumnCodes>& conditions, const Schema& schema) {
  Json json = Json::object();
  for (const auto& [c, codes] : conditions) {
    const Column& column = schema.columns[c];
    for (const Code code : codes) json[column.name].push_back(CodeToJson(column, code));
  }
  return json;
}

Json SchemaToJson(const Schema& schema) {
  Json json = {{"format", schema.answer_format()},
               {"header", schema.header},
               {"missing", schema.missing},
               {"domains", DomainsOf(schema)},
               {"columns", Json::array()}};
  if (schema.rest) json["rest"] = Name(*schema.rest);
  if (const std::optional<DiscoveryCost>& cost = schema.discovery) {
    json["discovery"] = {{"rho", cost->rho}, {"delta", cost->delta}};
    if (!cost->noise.empty()) json["discovery"]["noise"] = cost->noise;
  }
  for (const Column& column : schema.columns) {
    json["columns"].push_back(ColumnToJson(column, schema));
  }
  for (const ForbidRule& rule : schema.forbid) {
    json["forbid"].push_back(ConditionsToJson(rule.terms, schema));
  }
  return json;
}

Json WholeSchemaToJson(const Schema& schema) {
  Json json = SchemaToJson(schema);
  json["format"] = schema.format;
  if (schema.rows_are_people) json["rows_are_people"] = true;
  if (!schema.title.empty()) json["title"] = schema.title;
  if (!schema.description.empty()) json["description"] = schema.description;
  if (!schema.language.empty()) json["language"] = schema.language;
  for (size_t c = 0; c < schema.columns.size(); ++c) {
    if (schema.columns[c].published()) AddPublishing(schema.columns[c], schema, json["columns"][c]);
  }
  json.erase("forbid");
  for (const ForbidRule& rule : schema.forbid) {
    if (!rule.implied) json["forbid"].push_back(ConditionsToJson(rule.terms, schema));
  }
  for (const ComparingRule& rule : schema.comparing)
    json["forbid"].push_back(ComparingToJson(rule, schema));
  for (const RowRule& rule : schema.row_rules) json["forbid"].push_back(Json::parse(rule.json));
  if (schema.unit) json["unit"] = UnitToJson(schema);
  for (const auto& [c, sums] : schema.totals) {
    const Column& column = schema.columns[c];
    for (size_t code = 0; code < sums.size(); ++code) {
      if (sums[code] > 0) json["totals"][column.name][CodeToKey(column, code)] = sums[code];
    }
  }
  return json;
}

}  // namespace twofold
