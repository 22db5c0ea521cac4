#include <cmath>

#include "base/json.h"
#include "base/names.h"
#include "schema/scalar.h"
#include "schema/schema_io.h"

namespace twofold {
namespace {

Json NumberToJson(int64_t units, int digits) {
  if (digits == 0) return units;
  return static_cast<double>(units) / std::pow(10.0, digits);
}

Json EdgeToJson(int64_t units, const Column& column) {
  if (column.edge_type() >= ColumnType::kDate) return FormatUnits(units, column);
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

Json ConditionsToJson(const std::vector<ColumnCodes>& conditions, const Schema& schema) {
  Json json = Json::object();
  for (const auto& [c, codes] : conditions) {
    const Column& column = schema.columns[c];
    for (const Code code : codes) json[column.name].push_back(CodeToJson(column, code));
  }
  return json;
}

Json ColumnToJson(const Column& column, const Schema& schema) {
  Json json = {{"name", column.name}, {"role", Name(column.role)}};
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
  if (column.other && column.coded()) json["other"] = column.values[*column.other];
  if (column.epsilon && column.is_protected()) json["epsilon"] = *column.epsilon;
  if (!column.matrix.empty() && column.is_protected()) json["matrix"] = column.matrix;
  if (dropped) return json;
  if (!column.special.empty()) json["special"] = column.special;
  if (!column.missing.empty()) json["missing"] = column.missing;
  for (const auto& [text, code] : column.merge) json["merge"][column.values[code]].push_back(text);
  if (column.since) json["since"] = schema.columns[*column.since].name;
  return json;
}

void AddPublishing(const Column& column, Json& json) {
  if (!column.label.empty()) json["label"] = column.label;
  if (!column.bands.empty()) json["bands"] = column.bands;
  if (column.round_to > 1) json["round_to"] = NumberToJson(column.round_to, column.digits);
  if (column.weight) json["weight"] = true;
}

}  // namespace

Json SchemaToJson(const Schema& schema) {
  Json json = {{"format", schema.answer_format()},
               {"header", schema.header},
               {"missing", schema.missing},
               {"domains", schema.read_from_data ? "read-from-data" : "declared"},
               {"columns", Json::array()}};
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
  if (!schema.title.empty()) json["title"] = schema.title;
  if (!schema.description.empty()) json["description"] = schema.description;
  for (size_t c = 0; c < schema.columns.size(); ++c) {
    if (schema.columns[c].published()) AddPublishing(schema.columns[c], json["columns"][c]);
  }
  return json;
}

}  // namespace twofold
