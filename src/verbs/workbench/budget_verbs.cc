// What a budget promises, what it will give, and whether it is there to be spent.

#include <algorithm>
#include <set>

#include "base/names.h"
#include "boundary/discovery/discover.h"
#include "inspect/review/outline.h"
#include "output/estimates/estimates.h"
#include "output/public_page/guarantee.h"
#include "steps/receipt/grades.h"
#include "verbs/delivery.h"
#include "verbs/planned_schema.h"
#include "verbs/workbench/given.h"

namespace twofold {
namespace {

constexpr size_t kAssumedValues = 10;

/// Gives the columns that a curator will find some values to stand in, and returns their names.
std::set<std::string> AssumeValues(TomlEditor& schema) {
  Json values = Json::array();
  while (values.size() < kAssumedValues) values.push_back(values.size());
  std::set<std::string> names;
  const Json outline = OutlineOf(schema);
  for (const Json& table : outline["tables"]) {
    for (const Json& column : table["columns"]) {
      if (column["treatment"] != "find") continue;
      schema.Set(column["path"], {{"name", column["name"]}, {"values", values}});
      names.insert((table.contains("name") ? table["name"].get<std::string>() + "." : "") +
                   column["name"].get<std::string>());
    }
  }
  return names;
}

/// A forecast needs a column, so one stands in for the rest if the schema itself protects none.
void StandInForRest(const Json& outline, TomlEditor& schema) {
  if (schema.At(Json::array({"rest"})) != "protect" || schema.document().contains("tables")) return;
  const Json& columns = outline["tables"][0]["columns"];
  for (const Json& column : columns) {
    if (column["treatment"] == "protect" || column["treatment"] == "find") return;
  }
  schema.Set(Json::array({"columns", columns.size()}), {{"name", "A column, if it were alone"}});
}

Json GradesToJson(const Json& graded) {
  const GradeCounts counts(graded);
  return {{{"grade", kReliable}, {"count", counts.reliable}},
          {{"grade", kRoughGrade}, {"count", counts.rough}},
          {{"grade", kNotMeasured}, {"count", counts.not_measured}}};
}

/// What a forecast's column is to somebody who does not know a unit's record.
std::string ColumnInWords(const std::string& name, const Json& outline) {
  const auto has_it = [&](const Json& table) {
    return std::any_of(table["columns"].begin(), table["columns"].end(),
                       [&](const Json& column) { return column["name"] == name; });
  };
  constexpr std::string_view kCount = "count(";
  if (!name.starts_with(kCount) ||
      std::any_of(outline["tables"].begin(), outline["tables"].end(), has_it)) {
    return name;
  }
  return "Number of " + name.substr(kCount.size(), name.size() - kCount.size() - 1);
}

}  // namespace

/// The `meaning` of an ε in the words of the public page, and any `caution`.
void PromiseVerb(const Job& job, Delivery& result) {
  CheckBudget(job.budget());
  const double epsilon = *job.Number("epsilon");
  const Language english("", Language::Use::kPage, {}, job.monitor());
  const Json no_receipt;
  const PageWords say(no_receipt, english);
  Json json = {{"meaning", ExplainEpsilon(say, epsilon)}};
  if (epsilon >= kWeakEpsilon) json["caution"] = say.Plain("weak");
  result.figures = {json, ""};
}

/// The forecast of `plan`, in short, and also for a schema that leaves columns to a curator. It has
/// the `delta` that a release would spend, or null.
void OutlookVerb(const Job& job, Delivery& result) {
  const Budget budget = job.budget();
  CheckBudget(budget);
  TomlEditor described = GivenSchema(job);
  const Json outline = FromJsonOptions([&] { return OutlineOf(described); }).json;
  const bool finds = budget.trust == Trust::kCurator && budget.epsilon;
  if (finds) StandInForRest(outline, described);
  const std::set<std::string> assumed = finds ? AssumeValues(described) : std::set<std::string>();
  if (const Json rest = Json::array({"rest"});
      described.At(rest) == "keep" || (finds && described.At(rest) == "protect")) {
    described.Set(rest, "drop");
    Note(job.monitor(), "the forecast leaves out the columns that are not listed.");
  }
  Request request = job;
  request.Set("schema", described.text());
  Schema schema = SchemaToPlan({request, job.context()});
  if (!assumed.empty()) {
    const auto columns = std::ranges::count_if(schema.columns, [](const Column& column) {
      return column.is_protected() && column.level != RecordLevel::kStep;
    });
    // The forecast takes it that finding them spends all that it may.
    const Account finding = DiscoveryAccount(budget, assumed.size(), columns);
    schema.discovery = {static_cast<double>(finding.rho()), finding.delta()};
    Note(job.monitor(), "a column that is found privately is taken to have {} values.",
         kAssumedValues);
  }
  const Plan plan = MakePlan(std::move(schema), budget);
  const Json forecast = Forecast(plan, *job.Count("rows"));
  Json columns = Json::array();
  for (const Json& column : forecast.at("columns")) {
    columns.push_back({{"name", ColumnInWords(column.at("name"), outline)},
                       {"margin", column.at("margin")},
                       {"grade", column.at("grade")},
                       {"assumed", assumed.contains(column["name"])}});
  }
  const std::string legend = fmt::format(
      "A share should be right to within its margin, 19 times in 20. Reliable means that at most "
      "{:.0f}% of the rows are misplaced. A rough pair shows only its stronger relations.",
      100 * kReliableError);
  result.figures = {{{"columns", std::move(columns)},
                     {"column_grades", GradesToJson(forecast["columns"])},
                     {"pair_grades", GradesToJson(forecast.at("pairs"))},
                     {"legend", legend},
                     {"delta", plan.budget.delta ? Json(*plan.budget.delta) : Json()}},
                    ""};
}

/// The LedgerBalance of a ledger, after giving it any "cap".
void AccountVerb(const Job& job, Delivery& result) {
  const std::filesystem::path path = *job.Path("ledger");
  if (job.Has("cap")) std::ignore = Ledger(path, job.Number("cap"), job.monitor());
  if (std::error_code ignored; std::filesystem::is_empty(path, ignored))
    Warn(job.monitor(), In(path.string()),
         "this ledger is empty.\nIf it held releases, restore it.");
  result.figures = {LedgerBalance(path, std::max(job.Number("epsilon").value_or(0), 0.0)), ""};
}

}  // namespace twofold
