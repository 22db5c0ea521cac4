#include "steps/fit/regression_io.h"

#include <algorithm>
#include <cmath>

#include "base/json.h"
#include "steps/tally/strategy_io.h"

namespace twofold {
namespace {

template <typename Number>
std::vector<Number> BoundedNumbers(const Json& json, size_t count, double least) {
  constexpr double kMost = 1e20;
  const auto in_range = [&](const Json& item) {
    return item.get<double>() >= least && item.get<double>() <= kMost;
  };
  RequireSound(json.is_array() && json.size() == count && std::ranges::all_of(json, in_range));
  return json.get<std::vector<Number>>();
}

std::vector<Regression> RegressionsFromJson(const Json& json, const Schema& schema) {
  std::vector<bool> known;
  known.reserve(schema.columns.size());
  for (const Column& column : schema.columns) known.push_back(!column.is_protected());
  std::vector<Regression> regressions;
  for (const Json& item : json) {
    const size_t column = WholeNumber(item.at("column"), known.size() - 1);
    Regression& regression = regressions.emplace_back(Regression{column});
    for (const Json& term : item.at("terms")) {
      std::vector<size_t> given = ColumnsFromJson(term.at("given"), schema);
      RequireSound(std::ranges::all_of(given, [&](size_t c) { return known[c]; }));
      const size_t cells = Measurement{given}.Cells(schema) * schema.columns[column].size();
      regression.terms.push_back(
          {std::move(given), BoundedNumbers<float>(term.at("effects"), cells, -1e20)});
    }
    const double power = item.at("power").get<double>();
    RequireSound(!known[column] && power >= 0.01 && power <= 1);
    regression.power = static_cast<float>(power);
    known[column] = true;
  }
  RequireSound(std::ranges::count(known, false) == 0);
  return regressions;
}

MeasuredTable MeasuredFromJson(const Json& json, const FittedModel& model) {
  const Schema& schema = model.plan->schema;
  MeasuredTable table{ColumnsFromJson(json.at("columns"), schema)};
  RequireSound(std::ranges::any_of(table.columns,
                                   [&](size_t c) { return schema.columns[c].is_protected(); }));
  const bool in_runs = json.at("in_runs").get<bool>();
  size_t cells = 1;
  for (const size_t c : table.columns) {
    const Runs& runs = table.runs.emplace_back(in_runs ? model.strategy.runs[c]
                                                       : SingleRuns(schema.columns[c].size()));
    cells *= RunCount(runs);
  }
  table.shares = BoundedNumbers<double>(json.at("shares"), cells, -1e20);
  table.variances = BoundedNumbers<double>(json.at("variances"), cells, 0);
  return table;
}

}  // namespace

void AddRegressions(const FittedModel& model, Json& stored) {
  stored["regressions"] = Json::array();
  for (const Regression& regression : model.regressions) {
    Json terms = Json::array();
    for (const auto& [given, effects] : regression.terms)
      terms.push_back({{"given", given}, {"effects", effects}});
    stored["regressions"].push_back(
        {{"column", regression.column}, {"power", regression.power}, {"terms", std::move(terms)}});
  }
  stored["measured"] = Json::array();
  for (const MeasuredTable& table : model.measured) {
    stored["measured"].push_back({{"columns", table.columns},
                                  {"in_runs", std::ranges::any_of(table.runs, JoinsBins)},
                                  {"shares", table.shares},
                                  {"variances", table.variances}});
  }
}

void ReadRegressions(const Json& stored, FittedModel& model) {
  const Schema& schema = model.plan->schema;
  if (!stored.contains("regressions")) {
    model.regressions = EmptyRegressions(schema);
    return;
  }
  model.regressions = RegressionsFromJson(stored["regressions"], schema);
  for (const Json& table : stored.at("measured"))
    model.measured.push_back(MeasuredFromJson(table, model));
}

}  // namespace twofold
