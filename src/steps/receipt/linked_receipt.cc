#include "steps/receipt/linked_receipt.h"

#include <algorithm>
#include <map>

#include "base/json.h"
#include "steps/receipt/grades.h"
#include "steps/receipt/receipt.h"
#include "steps/receipt/recipe.h"

namespace twofold {
namespace {

/// By the name of a column, the share of people who have a row with it.
using SharesWithRow = std::map<std::string, double>;

/// The record has "no row" where a column has missing, and missing as the value before it.
void NameNoRow(const Column& declared, Json& column, SharesWithRow& with_row) {
  Json& values = column.at("values");
  if (declared.nullable) values.at(declared.present()) = nullptr;
  values.back() = "(no row)";
  with_row[column.at("name")] = 1 - column.at("shares").back().get<double>();
}

/// A recipient counts the rows that there are, and so finds the same errors among fewer people.
void WidenBounds(const SharesWithRow& with_row, Json& receipt) {
  const auto share = [&](const Json& name) {
    const auto found = with_row.find(name.get<std::string>());
    return found == with_row.end() ? 1 : found->second;
  };
  for (Json& column : receipt.at("columns")) WidenBound(share(column.at("name")), column);
  for (Json& pair : receipt.at("pairs"))
    WidenBound(std::min(share(pair.at("columns")[0]), share(pair["columns"][1])), pair);
}

}  // namespace

void DescribeLinks(const LinkedSchema& schema, const Record& record, Json& receipt) {
  const PrivateTable& unit = schema.tables[0];
  receipt["guarantee"] = GuaranteeText(
      receipt, /*linked=*/true, schema.public_tables.empty() ? "" : "the public tables ",
      unit.schema.read_from_data ? "The lists of values, the bounds and the layout of the files"
                                 : "");
  receipt["recipe"]["schema"] = RecipeSchema(schema);
  if (schema.one_file) {
    receipt["unit_id"] = unit.schema.columns[unit.key[0]].name;
    receipt["min_rows"] = schema.tables[1].min_rows();
    receipt["max_rows"] = schema.tables[1].max_rows();
    Json& personal = receipt["per_person"] = Json::array();
    for (const Column& column : unit.schema.columns) {
      if (column.published() && !column.time_of) personal.push_back(column.name);
    }
    receipt["columns"][unit.key[0]]["role"] = "key";
    return;
  }

  receipt["unit"] = unit.name;
  Json tables = Json::array({{{"name", unit.name}, {"role", "unit"}}});
  SharesWithRow with_row;
  Json& columns = receipt.at("columns");
  for (size_t t = 0; t < schema.tables.size(); ++t) {
    const PrivateTable& table = schema.tables[t];
    const Record::Part& part = record.parts[t];
    for (size_t c = 0; c < table.schema.columns.size(); ++c) {
      const Column& declared = table.schema.columns[c];
      Json& column = columns.at(*record.schema.Find(schema.NameOf(t, c)));
      if (table.Joins(c)) column["role"] = "key";
      if (part.optional && declared.is_protected()) NameNoRow(declared, column, with_row);
    }
    if (!part.count) continue;
    if (record.parts[table.parent()].optional)
      NameNoRow(table.count, columns.at(*part.count), with_row);
    tables.push_back({{"name", table.name},
                      {"role", "child"},
                      {"parent", schema.tables[table.parent()].name},
                      {"min_rows", table.min_rows()},
                      {"max_rows", table.max_rows()}});
  }
  for (const PublicTable& table : schema.public_tables) {
    tables.push_back({{"name", table.name}, {"role", "public"}});
  }
  for (const std::string& name : schema.left_out) {
    tables.push_back({{"name", name}, {"role", "left-out"}});
  }
  WidenBounds(with_row, receipt);
  receipt["tables"] = std::move(tables);
}

}  // namespace twofold
