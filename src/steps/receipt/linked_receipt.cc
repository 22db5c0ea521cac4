#include "steps/receipt/linked_receipt.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "base/json.h"
#include "steps/receipt/grades.h"
#include "steps/receipt/receipt.h"
#include "steps/receipt/recipe.h"

namespace twofold {
namespace {

/// The record has "no row" where a column has missing, and missing as the value before it.
void NameNoRow(const Column& declared, Json& column) {
  Json& values = column.at("values");
  if (declared.nullable) values.at(declared.present()) = nullptr;
  values.back() = "(no row)";
}

/// For each table, what the error of a table of units is divided by to give that of a table of
/// rows. A reader counts only the units that have rows, and counts some far more often than others.
std::vector<double> SharesThatCount(const LinkedSchema& schema, const Record& record,
                                    const Json& columns) {
  std::vector<double> counting = {1};
  for (size_t t = 1; t < schema.tables.size(); ++t) {
    const std::vector<int64_t>& edges = schema.tables[t].count.bins;
    const std::vector<double> shares = columns.at(*record.parts[t].count).at("shares");
    double parents = 1e-12;
    double rows = 0;
    double squares = 1e-12;
    for (size_t bin = 0; bin + 1 < edges.size(); ++bin) {
      const double count = static_cast<double>(edges[bin] + edges[bin + 1] - 1) / 2;
      parents += shares[bin];
      rows += shares[bin] * count;
      squares += shares[bin] * count * count;
    }
    counting.push_back(counting[schema.tables[t].parent()] *
                       std::min(1.0, rows * rows / (parents * squares)));
  }
  return counting;
}

void GradeByRows(const LinkedSchema& schema, const Record& record, Json& receipt) {
  Json& columns = receipt.at("columns");
  const std::vector<double> counting = SharesThatCount(schema, record, columns);
  std::map<std::string, double> by_name;
  Json transitions = Json::array();
  for (size_t t = 1; t < schema.tables.size(); ++t) {
    for (const Record::Field& field : record.parts[t].fields) {
      Json& column = columns.at(field.place);
      WidenBound(by_name[column.at("name")] = counting[t], column);
      if (field.steps.empty() || !field.steps.back().place) continue;
      const Step& step = field.steps.back();
      const Json& cells = columns.at(*step.place);
      const std::vector<double> shares = cells.at("shares");
      Json graded = {{"column", column["name"]},
                     {"grade", cells.at("grade")},
                     {"error_bound", cells.at("error_bound")}};
      // Only the later rows have a row before them.
      WidenBound(std::accumulate(&shares[step.first_cells()], &shares.back(), 0.0), graded);
      WidenBound(counting[t], graded);
      // A table of differences leaves open how they change with the value.
      if (step.coding != Step::Cells::kWhole) graded.erase("error_bound");
      if (step.coding != Step::Cells::kWhole && graded["grade"] == Json(kReliable))
        graded["grade"] = kRoughGrade;
      transitions.push_back(std::move(graded));
    }
  }
  const auto share = [&](const Json& name) {
    const auto found = by_name.find(name.get<std::string>());
    return found == by_name.end() ? 1 : found->second;
  };
  for (Json& pair : receipt.at("pairs"))
    WidenBound(std::min(share(pair.at("columns")[0]), share(pair["columns"][1])), pair);
  const auto steps = std::ranges::count(record.schema.columns, RecordLevel::kStep, &Column::level);
  columns.erase(columns.end() - steps, columns.end());
  receipt["transitions"] = std::move(transitions);
}

}  // namespace

void DescribeLinks(const LinkedSchema& schema, const Record& record, Json& receipt) {
  const PrivateTable& unit = schema.tables[0];
  if (schema.one_file) {
    receipt["unit"] = schema.unit_name();
    for (const size_t c : unit.key) receipt["unit_id"].push_back(unit.schema.columns[c].name);
    if (unit.key.size() == 1) receipt["unit_id"] = Json(receipt["unit_id"][0]);
  }
  GradeByRows(schema, record, receipt);
  // One cell can decide which rows are cut, even where only the number of rows is protected.
  for (Json& column : receipt.at("columns")) {
    if (column.contains("epsilon_alone"))
      column["epsilon_alone"] = receipt.at("epsilon_per_person");
  }
  for (size_t t = 1; t < schema.tables.size(); ++t) {
    const PrivateTable& table = schema.tables[t];
    if (table.size)
      receipt["columns"][*record.schema.Find(schema.NameOf(table.parent(), *table.size))]["role"] =
          "size";
  }
  receipt["guarantee"] = GuaranteeText(
      receipt, /*linked=*/true, schema.public_tables.empty() ? "" : "the public tables ",
      unit.schema.read_from_data ? "The lists of values, the bounds and the layout of the files"
                                 : "");
  receipt["recipe"]["schema"] = RecipeSchema(schema);
  if (schema.one_file) {
    if (const Json& rules = receipt["recipe"]["schema"]; rules.contains("forbid"))
      receipt["forbid"] = Json(rules["forbid"]);
    receipt["min_rows"] = schema.tables[1].min_rows();
    receipt["max_rows"] = schema.tables[1].max_rows();
    Json& personal = receipt["per_person"] = Json::array();
    for (const Column& column : unit.schema.columns) {
      if (column.published() && !column.time_of) personal.push_back(column.name);
    }
    for (const size_t c : unit.key) receipt["columns"][c]["role"] = "key";
    return;
  }

  receipt["unit"] = unit.name;
  Json tables = Json::array({{{"name", unit.name}, {"role", "unit"}}});
  Json& columns = receipt.at("columns");
  for (size_t t = 0; t < schema.tables.size(); ++t) {
    const PrivateTable& table = schema.tables[t];
    const Record::Part& part = record.parts[t];
    for (size_t c = 0; c < table.schema.columns.size(); ++c) {
      const Column& declared = table.schema.columns[c];
      Json& column = columns.at(*record.schema.Find(schema.NameOf(t, c)));
      if (table.Joins(c)) column["role"] = "key";
      if (part.optional && declared.is_protected()) NameNoRow(declared, column);
    }
    if (!part.count) continue;
    if (record.parts[table.parent()].optional) NameNoRow(table.count, columns.at(*part.count));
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
  receipt["tables"] = std::move(tables);
}

}  // namespace twofold
