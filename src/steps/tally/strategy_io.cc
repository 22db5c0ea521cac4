#include "steps/tally/strategy_io.h"

#include <algorithm>

#include "base/json.h"

namespace twofold {
namespace {

/// Above what a tally counts in one table.
constexpr size_t kMostStoredCells = 1'000'000;

Runs RunsFromJson(const Json& json, const Column& column) {
  RequireSound(json.size() == column.size() && column.is_protected());
  Runs runs;
  for (const Json& item : json) {
    const uint64_t run = WholeNumber(item, RunCount(runs));
    RequireSound(run == RunCount(runs) || (run == runs.back() && runs.size() < column.bin_count()));
    runs.push_back(static_cast<Code>(run));
  }
  return runs;
}

}  // namespace

void RequireSound(bool holds) {
  if (!holds) throw Json::out_of_range::create(406, "does not fit the plan", nullptr);
}

std::vector<size_t> ColumnsFromJson(const Json& json, const Schema& schema) {
  RequireSound(json.is_array() && json.size() <= 3);
  std::vector<size_t> columns;
  for (const Json& item : json) {
    const size_t c = WholeNumber(item, schema.columns.size() - 1);
    RequireSound(schema.columns[c].coded() && (columns.empty() || c > columns.back()));
    columns.push_back(c);
  }
  RequireSound(Measurement{columns}.Cells(schema) <= kMostStoredCells);
  return columns;
}

Json StrategyToJson(const Strategy& strategy) {
  Json json = {{"tables", Json::array()}, {"runs", Json::array()}};
  for (const auto& [columns, noise, centred] : strategy.tables)
    json["tables"].push_back(
        {{"columns", columns}, {"variance", noise.units}, {"centred", centred}});
  for (const Runs& runs : strategy.runs)
    json["runs"].push_back(JoinsBins(runs) ? Json(runs) : Json());
  return json;
}

Strategy StrategyOfStored(const Json& stored, const Plan& plan) {
  Strategy strategy = PlainStrategy(plan);
  if (!plan.curated() || !stored.contains("strategy")) return strategy;
  const Json& json = stored["strategy"];
  for (size_t c = 0; c < strategy.runs.size(); ++c) {
    const Json& runs = json.at("runs").at(c);
    if (!runs.is_null()) strategy.runs[c] = RunsFromJson(runs, plan.schema.columns[c]);
  }
  strategy.tables.clear();
  for (const Json& item : json.at("tables")) {
    const Measurement& table = strategy.tables.emplace_back(
        Measurement{ColumnsFromJson(item.at("columns"), plan.schema),
                    {WholeNumber(item.at("variance"), Gaussian::kMostUnits)},
                    item.at("centred").get<bool>()});
    RequireSound(table.noise.Valid() && !table.columns.empty() &&
                 (!table.centred || table.columns.size() == 2));
  }
  return strategy;
}

}  // namespace twofold
