#include "steps/receipt/recipe.h"

#include <algorithm>

#include "base/json.h"
#include "base/names.h"
#include "schema/linked/split.h"
#include "schema/schema_io.h"
#include "schema/spellings.h"
#include "schema/unit.h"
#include "steps/plan/make_plan.h"
#include "steps/plan/plan_io.h"
#include "steps/receipt/receipt.h"

namespace twofold {
namespace {

Json SchemaWithFocus(const Schema& schema) {
  Json json = WholeSchemaToJson(WithoutMerged(schema));
  if (!schema.focus.empty()) json["focus"] = schema.focus;
  return json;
}

Json PrivateTableToJson(const LinkedSchema& schema, const PrivateTable& table) {
  const auto names = [&](const std::vector<size_t>& columns) {
    Json list = Json::array();
    for (const size_t c : columns) list.push_back(table.schema.columns[c].name);
    return list;
  };
  Json json = {{"name", table.name}};
  if (!table.key.empty()) json["key"] = names(table.key);
  if (!table.links.empty()) {
    json["parent"] = {{"table", schema.tables[table.parent()].name},
                      {"columns", names(table.links[0].columns)},
                      {"min_rows", table.min_rows()},
                      {"max_rows", table.max_rows()},
                      {"bins", table.count.bins}};
    AddSequence(table.schema, json["parent"]);
  }
  Json whole = WholeSchemaToJson(WithoutMerged(table.schema));
  for (size_t c = 0; c < table.schema.columns.size(); ++c) {
    const Column& column = table.schema.columns[c];
    Json& entry = whole["columns"][c];
    if (!column.references.empty() && (column.role != Role::kDrop || table.Joins(c))) {
      entry.erase("values");
      entry["references"] = column.references;
      // A link to a further ancestor is found again by its reference.
      if (table.Joins(c)) entry.erase("role");
    } else if (table.Joins(c)) {
      continue;
    }
    json["columns"].push_back(entry);
  }
  for (const char* key : {"forbid", "totals"}) {
    if (whole.contains(key)) json[key] = whole[key];
  }
  return json;
}

Budget BudgetOfRecipe(const Json& receipt, const std::string& source) {
  const Json& recipe = receipt.at("recipe");
  const auto number = [](const Json& json, const char* key) {
    return json.contains(key) ? std::optional(json[key].get<double>()) : std::nullopt;
  };
  Budget budget{.epsilon = number(recipe, "epsilon"),
                .column_epsilon = number(recipe, "column_epsilon"),
                .split = number(receipt, "split"),
                .delta = number(receipt, "delta")};
  if (recipe.contains("question_columns"))
    budget.question_columns = WholeNumber(recipe["question_columns"], kAutoColumns);
  try {
    budget.method = ParseMethod(receipt.at("method").get<std::string>());
    budget.trust = ParseTrust(receipt.at("trust").get<std::string>());
    CheckBudget(budget);
  } catch (const Error&) {
    FailInput(In(source), "the receipt's method or budget is not one that twofold offers.");
  }
  return budget;
}

void ReadRecipe(const Json& receipt, const std::string& source, Recipe& recipe) {
  const Json& json = receipt.at("recipe");
  recipe.shuffled = receipt.at("shuffled");
  recipe.writing = WritingOfRecipe(json);
  if (json.contains("plan")) {
    recipe.plan =
        std::make_shared<const Plan>(PlanFromJson(json["plan"], source, Claims::kPublished));
    recipe.budget = recipe.plan->budget;
    return;
  }
  recipe.budget = BudgetOfRecipe(receipt, source);
  if (json.value("decimal", ".") == ",") recipe.notation.decimal = ',';
  if (json.contains("date_order"))
    recipe.notation.date_order = ParseDateOrder(json["date_order"].get<std::string>());
  if (receipt.contains("tables")) {
    recipe.linked = LinkedSchemaFromJson(json.at("schema"), source);
    return;
  }
  recipe.schema = SchemaFromJson(json.at("schema"), source);
  ApplyUnit({}, *recipe.schema);
  if (!HasSeveralRows(receipt) || recipe.schema->unit) return;
  // Before version 2.0, a schema did not hold its unit.
  recipe.schema->unit = {
      .id = {UnitKey(receipt)},
      .max_rows = std::max<uint64_t>(WholeNumber(receipt.at("max_rows"), kMostRowsPerUnit), 1),
      .shared = receipt.at("per_person").get<std::vector<std::string>>()};
}

}  // namespace

Json RecipeToJson(const Plan& plan, bool collected, const Notation& notation) {
  if (collected) return {{"plan", PublishedPlanToJson(plan)}};
  const Budget& budget = plan.budget;
  Json json;
  if (budget.epsilon) json["epsilon"] = *budget.epsilon;
  if (budget.column_epsilon) json["column_epsilon"] = *budget.column_epsilon;
  if (budget.question_columns) json["question_columns"] = *budget.question_columns;
  if (std::ranges::count(plan.schema.columns, Role::kKeep, &Column::role) > 0) {
    if (notation.decimal == ',') json["decimal"] = ",";
    if (notation.date_order) json["date_order"] = Name(*notation.date_order);
  }
  json["schema"] = SchemaWithFocus(plan.schema);
  return json;
}

void AddWriting(const WriteOptions& writing, Json& recipe) {
  if (writing.delimiter) recipe["output_delimiter"] = std::string(1, *writing.delimiter);
  if (writing.excel) recipe["excel"] = true;
  if (writing.raw_text) recipe["raw_text"] = true;
}

WriteOptions WritingOfRecipe(const Json& recipe) {
  WriteOptions writing{.excel = recipe.value("excel", false),
                       .raw_text = recipe.value("raw_text", false)};
  if (!recipe.contains("output_delimiter")) return writing;
  const std::string delimiter = recipe["output_delimiter"];
  if (delimiter.size() != 1 || delimiter.find_first_of("\"\r\n") == 0)
    throw Json::out_of_range::create(406, "not a separator", &recipe);
  writing.delimiter = delimiter[0];
  return writing;
}

Json RecipeSchema(const LinkedSchema& schema) {
  const PrivateTable& unit = schema.tables[0];
  if (schema.one_file) return SchemaWithFocus(Rejoined(schema));
  Json json = SchemaWithFocus(unit.schema);
  for (const char* key : {"header", "columns", "forbid", "totals"}) json.erase(key);
  json["unit"] = unit.name;
  for (const PrivateTable& table : schema.tables)
    json["tables"].push_back(PrivateTableToJson(schema, table));
  for (const PublicTable& table : schema.public_tables) {
    Json& entry = json["tables"].emplace_back(Json{{"name", table.name}, {"public", true}});
    if (!table.key.empty()) entry["key"] = table.key;
  }
  return json;
}

Recipe RecipeOf(const Json& receipt, const std::string& source) {
  return ReadStored(receipt, "receipt", source, [&] {
    if (!receipt.contains("recipe")) {
      FailInput(
          In(source),
          "this receipt is from an earlier version of twofold, and lacks what replicates "
          "need.\nIts publisher can repeat the release at no cost if it was made with a key and a "
          "schema, or restore its reports again.");
    }
    Recipe recipe;
    ReadRecipe(receipt, source, recipe);
    return recipe;
  });
}

}  // namespace twofold
